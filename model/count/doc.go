// Package count decides which records are one span, and which spans are model calls, so
// that each call is counted once. Each rule has a file, which gives its reason and the
// producers that make it needed, and a table test. order.go lists the rules in the order
// that they apply.
//
// Most rules are functions of small values. Those that must remember earlier records keep
// little of them, in a table that Forget (window.go) prunes or that ends with its store.
// The spans themselves are in package model, which imports this one.
//
// To add a rule:
//
//  1. Write it in a file named for what it does, under a comment with its reason and producers.
//  2. Call it from its stage in order.go, or in identity.go if it gives a record its id.
//  3. If it needs a fact that its stage lacks, add a field to that stage's value (Claim,
//     Candidate, Joined or Node), and set it where model builds that value. A rule
//     on roles runs only in a tree that has a span for which MayRepeatOthers (role.go) is true.
//  4. Give it a table test, with a row that fails without each of its clauses. The tests
//     of rules on roles are scripts for expectSettled (role_test.go).
package count
