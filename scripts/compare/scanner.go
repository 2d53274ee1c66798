// For each text on standard input, print the verdict of go/scanner.
package main

import (
	"encoding/json"
	"go/scanner"
	"go/token"
	"os"
)

func verdict(text string) []interface{} {
	var s scanner.Scanner
	problem := ""
	note := func(_ token.Position, message string) { problem = message }
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), note, 0)
	rows := [][]string{}
	for {
		_, kind, literal := s.Scan()
		if problem != "" {
			return []interface{}{nil, problem}
		}
		if kind == token.EOF {
			return []interface{}{rows, nil, true}
		}
		if literal == "" {
			literal = kind.String()
		}
		rows = append(rows, []string{kind.String(), literal})
	}
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for text := ""; input.Decode(&text) == nil; {
		output.Encode(verdict(text))
	}
}
