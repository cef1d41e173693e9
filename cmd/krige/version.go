package main

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/krige/krige/linalg/simd"
)

func versionCommand() command {
	return command{
		name:    "version",
		summary: "print the version and the vector back end in use",
		example: "krige version",
		setup:   func(*flag.FlagSet) action { return runVersion },
	}
}

func runVersion(_ context.Context, env *env, _ []string) error {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	_, err := fmt.Fprintf(env.stdout, "krige %s, back end %s, %s %s/%s\n",
		version, simd.Name(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
