package main

import (
	"flag"
	"strings"
)

// A repeatable is a flag that may be given many times.
type repeatable func(string) error

func (r repeatable) Set(text string) error { return r(text) }
func (r repeatable) String() string        { return "" }

// parseFlags sets the flags among args and returns the other arguments. Unlike
// [flag.FlagSet.Parse] it takes flags on both sides of those, and refuses to
// let a second value replace the first.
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
		case valueName == "": // a switch
			value = "true"
		case len(args) == 0 || strings.HasPrefix(args[0], "--") && flags.Lookup(args[0][2:]) != nil:
			return nil, usagef("--%s needs a value: --%[1]s %s", name, valueName)
		default:
			value, args = args[0], args[1:]
		}
		if err := flags.Set(name, value); err != nil {
			return nil, usagef("--%s %s: %w", name, shorten(value), err)
		}
	}
	return rest, nil
}

func isHelpFlag(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" }

// shorten cuts a user's text to a length that suits a message.
func shorten(text string) string {
	const most = 60
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// unknown is the error for a name that is none of the valid ones.
func unknown(kind, name string, valid []string) error {
	return usagef("unknown %s %q; choose from %s", kind, shorten(name), strings.Join(valid, ", "))
}
