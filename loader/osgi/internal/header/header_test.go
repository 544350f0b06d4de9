package header

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	clauses, err := Parse(` a ; b;version = "[1,2)";uses:="c,d" , "e;f=g";n:Long=3;q="x\"y\,z",`)
	require.NoError(t, err)
	assert.Equal(t, []Clause{
		{[]string{"a", "b"}, []Attribute{{"version", "", "[1,2)"}}, map[string]string{"uses": "c,d"}},
		{[]string{"e;f=g"}, []Attribute{{"n", "Long", "3"}, {"q", "", `x"y\,z`}}, nil},
	}, clauses)

	for text, want := range map[string]string{
		`a;v="1`:      "never closed",
		`a;v=1;b`:     "is a comma missing",
		`a;v=1;v=2`:   "twice",
		`a;d:=1;d:=1`: "twice",
		`v=1`:         "names nothing",
		`a;=1`:        "has no name",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func version(t testing.TB, text string) Version {
	v, err := ParseVersion(text)
	require.NoError(t, err)
	return v
}

func TestVersionsAreOrdered(t *testing.T) {
	ascending := []string{"", "0.0.1", "1", "1.9", "1.10.0", "2.0.0", "2.0.0.10", "2.0.0.9", "2.0.0.Z", "2.0.0.beta"}
	for i := 1; i < len(ascending); i++ {
		assert.Equal(t, -1, version(t, ascending[i-1]).Compare(version(t, ascending[i])), ascending[i])
	}
	for _, text := range []string{"1.", "1.x", "-1", "1.0-SNAPSHOT", "1.2.3.", "1.2.3.a.b", "2147483648"} {
		_, err := ParseVersion(text)
		assert.Error(t, err, text)
	}
}

func TestRange(t *testing.T) {
	for text, want := range map[string]string{
		"": "0.9 1 1.5 2 2.0.0.a", "1.5": "1.5 2 2.0.0.a", "[1,2)": "1 1.5", "( 1 , 2 ]": "1.5 2", "[1,1]": "1", "[2,1]": "",
	} {
		r, err := ParseRange(text)
		require.NoError(t, err)
		var held []string
		for _, v := range strings.Fields("0.9 1 1.5 2 2.0.0.a") {
			if r.Contains(version(t, v)) {
				held = append(held, v)
			}
		}
		assert.Equal(t, want, strings.Join(held, " "), text)
	}
	for _, text := range []string{"[", "[1", "[1]", "[1,2", "[,2)", "[1,)", "[1,2,3]", "1,2"} {
		_, err := ParseRange(text)
		assert.Error(t, err, text)
	}
}

func sampleAttributes(t testing.TB) map[string]any {
	attributes := map[string]any{}
	clauses, err := Parse(`x;s="Big (Bird)";v:Version=1.10;n:Long=10;d:Double=0.5;l:List<Version>="1.8, 11";w:List="a\,b,c"`)
	require.NoError(t, err)
	for _, a := range clauses[0].Attributes {
		attributes[a.Name], err = a.Typed()
		require.NoError(t, err)
	}
	return attributes
}

func TestFilter(t *testing.T) {
	attributes := sampleAttributes(t)
	for text, want := range map[string]bool{
		`(s=Big \(Bird\))`: true, `(S=*)`: false, `(s~=big\(bird\))`: true, `(s=B*g*\))`: true, `(s=\*)`: false,
		`(s=Big*g*)`: false, `(v=*)`: true, `(v=1.*)`: false, `(v>=1.9)`: true, `(v<=1.9)`: false, `(v=1.10.0)`: true,
		`(v>=x)`: false, `(n>=9)`: true, `(n= 10)`: true, `(n=x)`: false, `(d<=0.75)`: true, `(l=11)`: true, `(l=9)`: false,
		`(w=a,b)`: true, `(w=a)`: false, `(!(absent=1))`: true, ` (& (n=10) (| (n=1)(l=1.8) ) ) `: true, `(&(n=10)(n=1))`: false,
	} {
		f, err := ParseFilter(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, f.Match(attributes), text)
	}
	for _, text := range []string{"", "a=b", "(a)", "(=b)", "(a>b)", "(a=b", "(a=(b))", "(&)", "(!(a=b)(c=d))", "(a=b)(c=d)"} {
		_, err := ParseFilter(text)
		assert.Error(t, err, text)
	}
	_, err := ParseFilter(strings.Repeat("(!", 1_000_000))
	assert.ErrorContains(t, err, "nested more than 100 deep")
}

func TestMatchPackage(t *testing.T) {
	assert.True(t, MatchPackage("*", ""))
	assert.True(t, MatchPackage("a.*", "a.b.c"))
	assert.False(t, MatchPackage("a.*", "a"))
	assert.False(t, MatchPackage("a", "a.b"))
}

func FuzzParse(f *testing.F) {
	f.Add(`a;b;version="[1,2.0.0.x)";uses:="c,d",e;l:List<Long>="1,2";v=1.2`)
	f.Fuzz(func(t *testing.T, text string) {
		clauses, _ := Parse(text)
		for _, c := range clauses {
			require.NotEmpty(t, c.Paths)
			for _, a := range c.Attributes {
				_, _ = a.Typed()
				if v, err := ParseVersion(a.Value); err == nil {
					require.Equal(t, v, version(t, v.String()))
				}
				if r, err := ParseRange(a.Value); err == nil && r.bounded {
					again, err := ParseRange(r.String())
					require.NoError(t, err)
					require.Equal(t, r, again)
				}
			}
		}
	})
}

func FuzzParseFilter(f *testing.F) {
	f.Add(`(&(s=B*\)*)(|(v>=1.2)(n<=3)(w~=A))(!(d=*)))`)
	attributes := sampleAttributes(f)
	f.Fuzz(func(t *testing.T, text string) {
		filter, err := ParseFilter(text)
		if err != nil || strings.Count(text, "(") >= maxFilterDepth {
			return
		}
		negation, err := ParseFilter("(!" + strings.TrimSpace(text) + ")")
		require.NoError(t, err)
		require.NotEqual(t, filter.Match(attributes), negation.Match(attributes))
	})
}
