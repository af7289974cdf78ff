// Command headercheck keeps work out of the headers of if and switch statements. A header
// may begin only with a := declaration, and its condition must use a name that it declares:
//
//	if err := save(); err != nil {       // allowed
//	if count++; count > limit {          // reported
//	if n := save(); verbose {            // reported
//
// It checks every Go file under the working folder, and exits with 1 if it reports any:
//
//	go run ./tools/headercheck
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strings"
)

func main() {
	problems, err := checkFolder(os.DirFS("."))
	if err != nil {
		fmt.Fprintln(os.Stderr, "headercheck:", err)
		os.Exit(1)
	}
	for _, problem := range problems {
		fmt.Println(problem)
	}
	if len(problems) > 0 {
		os.Exit(1)
	}
}

// checkFolder returns a line for each header that breaks the rule.
func checkFolder(folder fs.FS) (problems []string, err error) {
	positions := token.NewFileSet()
	err = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") {
			return err
		}
		source, err := fs.ReadFile(folder, path)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if problem := checkHeader(node); problem != "" {
				problems = append(problems, fmt.Sprintf("%s: %s; give it a line of its own", positions.Position(node.Pos()), problem))
			}
		}
		return nil
	})
	return problems, err
}

// checkHeader says what is wrong with a node's header, or returns "".
func checkHeader(node ast.Node) string {
	first, conditions := headerOf(node)
	if first == nil {
		return ""
	}
	declaration, ok := first.(*ast.AssignStmt)
	if !ok || declaration.Tok != token.DEFINE {
		return "the header's first statement is not a := declaration"
	}
	for _, declared := range declaration.Lhs {
		name := declared.(*ast.Ident).Name
		if slices.ContainsFunc(conditions, func(condition ast.Node) bool { return uses(condition, name) }) {
			return ""
		}
	}
	return "the condition does not use the header's declaration"
}

// headerOf returns the statement before the semicolon of an if or a switch, or nil, and
// all that decides which branch is taken.
func headerOf(node ast.Node) (first ast.Stmt, conditions []ast.Node) {
	switch statement := node.(type) {
	case *ast.IfStmt:
		return statement.Init, []ast.Node{statement.Cond}
	case *ast.TypeSwitchStmt:
		return statement.Init, []ast.Node{statement.Assign}
	case *ast.SwitchStmt:
		if statement.Tag != nil {
			conditions = append(conditions, statement.Tag)
		}
		for _, clause := range statement.Body.List {
			for _, expression := range clause.(*ast.CaseClause).List {
				conditions = append(conditions, expression)
			}
		}
		return statement.Init, conditions
	}
	return nil, nil
}

// uses reports whether an expression mentions a variable. A field of that name does not count.
func uses(expression ast.Node, name string) (found bool) {
	ast.Inspect(expression, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			found = found || uses(node.X, name)
			return false
		case *ast.Ident:
			found = found || node.Name == name
		}
		return true
	})
	return found
}
