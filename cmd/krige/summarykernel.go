package main

import (
	"slices"
	"strings"

	"github.com/krige/krige/kernels"
)

// leaves returns the named kernels of an expression, from left to right.
func leaves(n *kernels.Node) []*kernels.Node {
	if n.Name != "sum" && n.Name != "product" {
		return []*kernels.Node{n}
	}
	var all []*kernels.Node
	for _, child := range n.Children {
		all = append(all, leaves(child)...)
	}
	return all
}

// outline returns an expression without its values.
func outline(n *kernels.Node) string {
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		if parts[i] = outline(child); child.Name == "sum" {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	switch n.Name {
	case "sum":
		return strings.Join(parts, " + ")
	case "product":
		return strings.Join(parts, " * ")
	}
	return n.Name
}

func hasPeriod(n *kernels.Node) bool {
	isPeriod := func(p kernels.Parameter) bool { return p.Role == kernels.RolePeriod }
	return slices.ContainsFunc(n.Params, isPeriod) || slices.ContainsFunc(n.Children, hasPeriod)
}
