package count

import "testing"

func TestALastLineWithTheSumOfTheOthers(t *testing.T) {
	const one, two = "span name=a in=5 out=1 |", "span name=a in=5 out=1 | span name=b in=7 out=2 |"
	const sum = "span anonymous in=12 out=3 "
	expectSettled(t, []treeCase{
		{"no line has a model", two + sum + "name=c", "call call wrapper?"},
		{"it has one", two + sum + "name=c model=m", "call call call?"},
		{"after one line", one + "span anonymous name=c in=5 out=1", "call wrapper?"},
		{"after one, with a model", "chat in=5 out=1 | span anonymous name=c in=5 out=1 model=m", "call call"},
		{"with a finish reason", two + sum + "name=c finish=2", "call call call"},
		{"named as a step above", two + sum + "name=a", "call call call"},
		{"with no name", two + sum, "call call call"},
		{"with an id", two + "span in=12 out=3 name=c", "call call call"},
		{"only some lines have a model", "chat in=5 out=1 | span in=7 out=2 |" + sum + "name=c", "call call wrapper?"},
		{"only one with no usage has", "span in=12 out=3 | chat |" + sum + "name=c", "call call wrapper?"},
		{"all the others have", "chat in=5 out=1 | chat in=7 out=2 |" + sum + "name=c", "call call wrapper"},
		{"with other counts", two + "span anonymous in=13 out=3 name=c", "call call call"},
		{"counted elsewhere", two + sum + "name=c repeat", "call call repeat"},
	})
}
