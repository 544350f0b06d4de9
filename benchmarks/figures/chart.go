package main

import (
	"fmt"
	"html"
	"strings"
)

// chart draws a bar for each ratio, and a line where the peers stand.
func chart(rows []row) string {
	const labelWidth, barsWidth, rowHeight, margin = 370.0, 330.0, 24, 30
	largest := 1.0
	for _, row := range rows {
		largest = max(largest, row.ratio)
	}
	scale, height := barsWidth/largest, len(rows)*rowHeight+margin+10
	var s strings.Builder
	fmt.Fprintf(&s, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%d" font-family="sans-serif" font-size="13">`+"\n", labelWidth+barsWidth+50, height)
	s.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for i, row := range rows {
		y, width := margin+i*rowHeight, row.ratio*scale
		fmt.Fprintf(&s, `<text x="%g" y="%d" text-anchor="end">%s <tspan fill="#666">(%s)</tspan></text>`, labelWidth-8, y+13, html.EscapeString(row.work), html.EscapeString(row.peer))
		fmt.Fprintf(&s, `<rect x="%g" y="%d" width="%.1f" height="17" fill="#007d9c"/>`, labelWidth, y, width)
		fmt.Fprintf(&s, `<text x="%.1f" y="%d">%.2f</text>`+"\n", labelWidth+width+5, y+13, row.ratio)
	}
	fmt.Fprintf(&s, `<line x1="%.1f" x2="%.1[1]f" y1="22" y2="%d" stroke="#c33" stroke-dasharray="4"/>`, labelWidth+scale, height-10)
	fmt.Fprintf(&s, `<text x="%.1f" y="16" text-anchor="middle" fill="#c33">the peer</text>`+"\n</svg>\n", labelWidth+scale)
	return s.String()
}
