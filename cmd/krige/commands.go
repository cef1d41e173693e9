package main

import (
	"context"
	"errors"
	"flag"
	"strings"
)

// commands lists the subcommands in the order that help shows them.
func commands() []command {
	return []command{
		demoCommand(),
		fitCommand(),
		predictCommand(),
		scoreCommand(),
		addCommand(),
		sampleCommand(),
		suggestCommand(),
		plotCommand(),
		benchCommand(),
		versionCommand(),
		helpCommand(),
	}
}

// A command is a subcommand and its help.
type command struct {
	name    string
	usage   string // what follows the name
	summary string // one line, for the list of commands
	details string // shown above the flags
	example string // shown below them

	minArgs, maxArgs int // how many arguments it takes besides flags

	// setup declares the flags and returns the action that reads them. In a
	// flag's usage, a word in back quotes names its value.
	setup func(*flag.FlagSet) action
}

// An action runs a command on the arguments that are not flags.
type action func(ctx context.Context, env *env, args []string) error

func (c command) synopsis() string {
	return strings.TrimSpace("krige " + c.name + " " + c.usage)
}

func findCommand(name string) (command, error) {
	var names []string
	for _, c := range commands() {
		if c.name == name {
			return c, nil
		}
		names = append(names, c.name)
	}
	return command{}, unknown("command", name, names)
}

func dispatch(ctx context.Context, env *env, args []string) error {
	switch {
	case len(args) == 0:
		return writeOverview(env.stdout)
	case isHelpFlag(args[0]):
		args = append([]string{"help"}, args[1:]...)
	case args[0] == "--version":
		args = append([]string{"version"}, args[1:]...)
	}
	c, err := findCommand(args[0])
	if err != nil {
		return err
	}
	var flags flag.FlagSet
	act := c.setup(&flags)
	args, err = parseFlags(&flags, args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		return writeHelp(env.stdout, c)
	case err != nil:
		return err
	case len(args) < c.minArgs:
		return usagef("too few arguments\nusage: %s\nRun 'krige help %s' for more.", c.synopsis(), c.name)
	case len(args) > c.maxArgs:
		return usagef("unexpected argument %q\nusage: %s", args[c.maxArgs], c.synopsis())
	}
	return act(ctx, env, args)
}
