package properties_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojvm/gojvm/internal/properties"
)

func TestParse(t *testing.T) {
	assert.Equal(t, map[string]string{"a": "1", "b": "2 ", "c": "x,y", "d e": "é\t", "f": "", "g": `\`, "h": "é"},
		properties.Parse([]byte("# a=0\r\n ! b\ra = 1\nb:2 \nc x,\\\r\n   y\nd\\ e=\\u00e9\\t\nf\ng=\\\\\nh=\xe9\\")))
}

func TestExpand(t *testing.T) {
	values := map[string]string{"a": "${b}", "b": "B", "kB": "nested", "loop": "${loop}"}
	lookup := func(name string) (string, bool) { value, set := values[name]; return value, set }
	for text, want := range map[string]string{
		"<${a}>": "<B>", "${k${b}}": "nested", "${x:-else}": "else", "${b:-else}": "B", "${x} ${b}": "${x} B", "${b": "${b", "${loop}": "${loop}",
	} {
		assert.Equal(t, want, properties.Expand(text, ":-", lookup), text)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a=${b:c}\\\n\\u0041\nb=${a}${a}")
	f.Fuzz(func(t *testing.T, text string) {
		values := properties.Parse([]byte(text))
		expanded := properties.Expand(text, ":", func(name string) (string, bool) { value, set := values[name]; return value, set })
		assert.Less(t, len(expanded), 1<<17+3*len(text))
	})
}
