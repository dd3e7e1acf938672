package main

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

const maxPublicPackageCount = 23

// TestPublicAPINamesNoInternalType checks that few packages are public, and that no type of an internal package is
// reachable from their exported declarations. Another module could not declare a variable of such a type.
func TestPublicAPINamesNoInternalType(t *testing.T) {
	sharedtest.FindProgram(t, "go")
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "github.com/eigenlab/eigenlab/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("the packages cannot be loaded: %v", err)
	}
	publicCount := 0
	for _, pkg := range loaded {
		if pkg.Name == "main" || isInternalPath(pkg.PkgPath) {
			continue
		}
		publicCount++
		for _, name := range pkg.Types.Scope().Names() {
			object := pkg.Types.Scope().Lookup(name)
			if object.Exported() {
				checker := typeChecker{t: t, declaration: object, visited: map[types.Type]bool{}}
				checker.checkType(pkg.Name+"."+name, object.Type())
			}
		}
	}
	if publicCount == 0 || publicCount > maxPublicPackageCount {
		t.Errorf("%d packages are public, expected at most %d", publicCount, maxPublicPackageCount)
	}
}

func isInternalPath(importPath string) bool {
	return slices.Contains(strings.Split(importPath, "/"), "internal")
}

// typeChecker reports the internal types that are reachable from one exported declaration.
type typeChecker struct {
	t           *testing.T
	declaration types.Object
	visited     map[types.Type]bool
}

// checkType traverses typ. The selector, such as "fit.Options.Method", locates typ in error messages.
func (c typeChecker) checkType(selector string, typ types.Type) {
	if c.visited[typ] {
		return
	}
	c.visited[typ] = true
	switch typ := typ.(type) {
	case *types.Alias:
		c.checkTypeArguments(selector, typ.TypeArgs())
		if c.checkTypeName(selector, typ.Obj()) {
			c.checkTypeParameters(selector, typ.TypeParams())
			c.checkType(selector, typ.Rhs())
		}
	case *types.Named:
		c.checkTypeArguments(selector, typ.TypeArgs())
		if c.checkTypeName(selector, typ.Obj()) {
			c.checkTypeParameters(selector, typ.TypeParams())
			c.checkType(selector, typ.Underlying())
			for method := range typ.Methods() {
				c.checkMember(selector, method)
			}
		}
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Exported() || field.Embedded() {
				c.checkType(selector+"."+field.Name(), field.Type())
			}
		}
	case *types.Interface:
		for embedded := range typ.EmbeddedTypes() {
			c.checkType(selector, embedded)
		}
		for method := range typ.ExplicitMethods() {
			c.checkMember(selector, method)
		}
	case *types.Signature:
		c.checkTypeParameters(selector, typ.TypeParams())
		c.checkType(selector, typ.Params())
		c.checkType(selector, typ.Results())
	case *types.Tuple:
		for variable := range typ.Variables() {
			c.checkType(selector, variable.Type())
		}
	case *types.Union:
		for term := range typ.Terms() {
			c.checkType(selector, term.Type())
		}
	case *types.Map:
		c.checkType(selector, typ.Key())
		c.checkType(selector, typ.Elem())
	case interface{ Elem() types.Type }: // An array, channel, pointer or slice.
		c.checkType(selector, typ.Elem())
	}
}

// checkTypeName reports an error if name is declared in an internal package. It returns whether the definition of
// name must be traversed: an exported type is checked as a declaration of its own, or belongs to another module.
func (c typeChecker) checkTypeName(selector string, name *types.TypeName) bool {
	if name.Pkg() != nil && isInternalPath(name.Pkg().Path()) {
		c.t.Errorf("%s names the internal type %s.%s", selector, name.Pkg().Path(), name.Name())
		return false
	}
	return name == c.declaration || !name.Exported()
}

func (c typeChecker) checkMember(selector string, member types.Object) {
	if member.Exported() {
		c.checkType(selector+"."+member.Name(), member.Type())
	}
}

func (c typeChecker) checkTypeArguments(selector string, arguments *types.TypeList) {
	for argument := range arguments.Types() {
		c.checkType(selector, argument)
	}
}

func (c typeChecker) checkTypeParameters(selector string, parameters *types.TypeParamList) {
	for parameter := range parameters.TypeParams() {
		c.checkType(selector, parameter.Constraint())
	}
}
