package main

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/krige/krige/linalg/phrase"
)

// A repeatable is a flag that may be given many times.
type repeatable func(string) error

func (r repeatable) Set(text string) error { return r(text) }
func (r repeatable) String() string        { return "" }

// listVar declares a flag whose values are collected as they are typed.
func listVar(flags *flag.FlagSet, p *[]string, name, usage string) {
	flags.Var(repeatable(func(text string) error {
		*p = append(*p, text)
		return nil
	}), name, usage)
}

// intVar declares a flag for a whole number from lo to hi.
func intVar(flags *flag.FlagSet, p *int, name string, lo, hi int, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		if *p, err = strconv.Atoi(text); err != nil || *p < lo || *p > hi {
			return fmt.Errorf("want a whole number from %d to %d", lo, hi)
		}
		return nil
	})
}

// textVar declares a flag for a name. It refuses an empty one, so that an unset
// shell variable is not mistaken for a flag that was left out.
func textVar(flags *flag.FlagSet, p *string, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		if *p = text; text == "" {
			return errors.New("the value is empty")
		}
		return nil
	})
}

func seedVar(flags *flag.FlagSet, p *uint64) {
	flags.Func("seed", "the same seed `S` gives the same draws (default 0)", func(text string) (err error) {
		if *p, err = strconv.ParseUint(text, 10, 64); err != nil {
			return errors.New("want a whole number from 0 to 2^64-1")
		}
		return nil
	})
}

// parseFlags sets the flags among args and returns the other arguments. Unlike
// [flag.FlagSet.Parse] it accepts flags after those arguments too, and refuses
// a flag that is given twice unless it is repeatable.
func parseFlags(flags *flag.FlagSet, args []string) (rest []string, err error) {
	given := map[string]bool{}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			return append(rest, args...), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			rest = append(rest, arg)
			continue
		case isHelpFlag(arg):
			return nil, flag.ErrHelp
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		f := flags.Lookup(name)
		if f == nil {
			var names []string
			flags.VisitAll(func(f *flag.Flag) { names = append(names, "--"+f.Name) })
			return nil, unknown("flag", "--"+name, append(names, "--help"))
		}
		if _, ok := f.Value.(repeatable); given[name] && !ok {
			return nil, usagef("--%s is given twice", name)
		}
		given[name] = true
		valueName, _ := flag.UnquoteUsage(f)
		switch {
		case hasValue:
		case valueName == "": // The flag is a switch, which takes no value.
			value = "true"
		case len(args) == 0 || isFlagOf(flags, args[0]):
			return nil, usagef("--%s needs a value: --%[1]s %s", name, valueName)
		default:
			value, args = args[0], args[1:]
		}
		if err := flags.Set(name, value); err != nil {
			return nil, usagef("--%s %s: %w", name, phrase.Quote(value), err)
		}
	}
	return rest, nil
}

// isFlagOf reports whether arg is one of the flags, as --name or --name=value.
func isFlagOf(flags *flag.FlagSet, arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return strings.HasPrefix(name, "--") && flags.Lookup(name[2:]) != nil
}

func isHelpFlag(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" }

// unknown is the error for a name that is none of the valid ones.
func unknown(kind, name string, valid []string) error {
	return usagef("unknown %s %s; choose from %s", kind, phrase.Quote(name), strings.Join(valid, ", "))
}
