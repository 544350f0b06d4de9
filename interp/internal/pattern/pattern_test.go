package pattern

import (
	"path"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"shop.*Service.find*", "a/B+#<init>(I)V", "A::b(La.B;)", "A.[", `A.\`, "("} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse(text)
		require.Equal(t, err != nil, len(p.readings) == 0)
		for _, r := range p.readings {
			for _, glob := range []string{r.class, r.method} {
				_, err := path.Match(glob, "")
				require.NoError(t, err, glob)
			}
		}
	})
}
