package main

import (
	"go/format"
	"maps"
	"slices"
	"strings"
)

// dispatchFiles returns, for each architecture and for all others, the methods
// that lead from a back end to its routines.
func dispatchFiles() (map[string][]byte, error) {
	byArch := map[string][]*target{}
	for _, t := range targets {
		byArch[t.goarch] = append(byArch[t.goarch], t)
	}
	others := "purego || !(" + strings.Join(slices.Sorted(maps.Keys(byArch)), " || ") + ")"
	files := map[string][]byte{"routines_other.go": dispatch(others, nil)}
	for goarch, targets := range byArch {
		files["routines_"+goarch+".go"] = dispatch("!purego", targets)
	}
	for name, text := range files {
		var err error
		if files[name], err = format.Source(text); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func dispatch(constraint string, targets []*target) []byte {
	var out printer
	out.linef("%s//go:build %s\n\npackage simd", generated, constraint)
	for _, r := range routines() {
		var names []string
		for _, p := range parseParams(r.params) {
			names = append(names, p.name)
		}
		args := strings.Join(names, ", ")
		if len(targets) == 0 {
			out.linef("\nfunc (backend) %s(%s) {\n%[1]sGo(%[3]s)\n}", r.name, r.params, args)
			continue
		}
		out.linef("\nfunc (which backend) %s(%s) {\nswitch which {", r.name, r.params)
		for _, t := range targets {
			out.linef("case %s:\n%s(%s)", t.name, t.symbol(r), args)
		}
		out.linef("default:\n%sGo(%s)\n}\n}", r.name, args)
		for _, t := range targets {
			out.linef("\n//go:noescape\nfunc %s(%s)", t.symbol(r), r.params)
		}
	}
	return out.Bytes()
}
