package printable

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestString(t *testing.T) {
	for input, want := range map[string]string{
		`C:\a b\"é€".jar`:           `C:\a b\"é€".jar`,
		"a\x1b[2J\r\n\tb\x7f":       `a\u001b[2J\r\n\tb\u007f`,
		"\u009b\u202e\u2028":        `\u009b\u202e\u2028`,
		"\x00\xc0\x80":              `\u0000\u0000`,
		"😀\xed\xa0\xbd\xed\xb8\x80": "😀😀",
		"\xed\xb8\x80\xed\xa0\xbd":  `\ude00\ud83d`,
		"\U000e0001":                `\udb40\udc01`,
		"\xff\xed\xa0\ufffd":        `\xff\xed\xa0` + "\ufffd",
	} {
		assert.Equal(t, want, String(input))
	}
}

func TestQuote(t *testing.T) {
	assert.Equal(t, `"a\"b\\c\n"`, Quote("a\"b\\c\n"))
}
