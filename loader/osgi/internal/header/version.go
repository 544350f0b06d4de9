package header

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A Version is three numbers and a qualifier that is compared as text (§3.2.5). The zero value is 0.0.0.
type Version struct {
	Major, Minor, Micro int
	Qualifier           string
}

// ParseVersion reads a version. Missing numbers are 0, so blank text is 0.0.0.
func ParseVersion(text string) (Version, error) {
	var v Version
	if text = strings.TrimSpace(text); text == "" {
		return v, nil
	}
	numbers := [...]*int{&v.Major, &v.Minor, &v.Micro}
	for i, part := range strings.SplitN(text, ".", len(numbers)+1) {
		if i == len(numbers) {
			if part == "" || strings.ContainsFunc(part, isNotTokenRune) {
				return v, fmt.Errorf("invalid version %q: a qualifier is made of letters, digits, _ and -", text)
			}
			v.Qualifier = part
			break
		}
		n, err := strconv.ParseUint(part, 10, 31)
		if err != nil {
			return v, fmt.Errorf("invalid version %q: %q is not a number below 2^31", text, part)
		}
		*numbers[i] = int(n)
	}
	return v, nil
}

func isNotTokenRune(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", r)
}

// Compare returns -1, 0 or +1 as v is lower than, equal to or higher than w.
func (v Version) Compare(w Version) int {
	return cmp.Or(cmp.Compare(v.Major, w.Major), cmp.Compare(v.Minor, w.Minor),
		cmp.Compare(v.Micro, w.Micro), strings.Compare(v.Qualifier, w.Qualifier))
}

func (v Version) String() string {
	text := fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Micro)
	if v.Qualifier != "" {
		text += "." + v.Qualifier
	}
	return text
}

// A Range is an interval of versions (§3.2.6). The zero value holds every version.
type Range struct {
	low, high                  Version
	lowOpen, highOpen, bounded bool
}

// ParseRange reads an interval such as "[1,2)", or a bare version, which means that one or any higher.
func ParseRange(text string) (r Range, err error) {
	text = strings.TrimSpace(text)
	if text == "" || text[0] != '[' && text[0] != '(' {
		r.low, err = ParseVersion(text)
		return r, err
	}
	last := len(text) - 1
	low, high, hasComma := strings.Cut(text[1:max(last, 1)], ",")
	if !hasComma || text[last] != ']' && text[last] != ')' || strings.TrimSpace(low) == "" || strings.TrimSpace(high) == "" {
		return r, fmt.Errorf(`invalid version range %q: write it in quotes, like "[1.0,2.0)"`, text)
	}
	r = Range{lowOpen: text[0] == '(', highOpen: text[last] == ')', bounded: true}
	if r.low, err = ParseVersion(low); err == nil {
		r.high, err = ParseVersion(high)
	}
	return r, err
}

// Contains reports whether v lies in the range.
func (r Range) Contains(v Version) bool {
	if c := v.Compare(r.low); c < 0 || c == 0 && r.lowOpen {
		return false
	}
	c := v.Compare(r.high)
	return !r.bounded || c < 0 || c == 0 && !r.highOpen
}

func (r Range) String() string {
	left, right := "[", "]"
	if r.lowOpen {
		left = "("
	}
	if r.highOpen {
		right = ")"
	}
	if !r.bounded {
		return left + r.low.String() + ",∞)"
	}
	return left + r.low.String() + "," + r.high.String() + right
}
