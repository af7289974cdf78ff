package main

import (
	"encoding/xml"
	"testing"
)

func TestPictureKeepsTextColourAndPlace(t *testing.T) {
	var svg struct {
		Texts []struct {
			Text string `xml:",chardata"`
			X    int    `xml:"x,attr"`
			Fill string `xml:"fill,attr"`
		} `xml:"text"`
	}
	if err := xml.Unmarshal(picture("██ \x1b[38;2;255;0;0m<a&b>\x1b[m", 10, 1, palette{"#000000", "#ffffff"}), &svg); err != nil {
		t.Fatal(err)
	}
	if got := svg.Texts; len(got) != 1 || got[0].Text != "<a&b>" || got[0].X != padding+3*cellWidth || got[0].Fill != "#ff0000" {
		t.Errorf("the texts are %+v", got)
	}
}

func TestAColumnOfAChartHasNoGaps(t *testing.T) {
	if got := shapes("█"); len(got) != 1 || got[0] != (box{0, 0, 1, 1}) {
		t.Errorf("a full block is %v", got)
	}
}
