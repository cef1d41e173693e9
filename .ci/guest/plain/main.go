// Plain is the program that the others' sizes are measured over.
package main

import (
	"fmt"
	"os"
)

func main() { fmt.Println(len(os.Args)) }
