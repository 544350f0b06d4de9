//go:build linux && (amd64 || arm64)

package interp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

// echo passes x through a method of Library.
func echo[T any](t *testing.T, library *interp.Class, method string, x T) T {
	t.Helper()
	back, err := interp.As[T](library.Call(t.Context(), method, x))
	require.NoError(t, err)
	return back
}

func mismatch(t *testing.T, err error, text string) {
	t.Helper()
	var e *interp.MismatchError
	if assert.ErrorAs(t, err, &e) {
		assert.ErrorContains(t, e, text)
	}
}

type point struct {
	X      int
	Height int `java:"y"`
	Color  string
	Label  *string
	Near   []point
	Note   string `java:"-"`
}

func TestCollectionsAndStructs(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{})
	library := classIn(t, vm, "Library")
	assert.Equal(t, []int{1, 2, 0}, echo(t, library, "longs", []int{1, 2}))
	assert.Equal(t, []int{0}, echo(t, library, "longs", []int(nil)))
	assert.Equal(t, []string{"GREEN", "RED"}, echo(t, library, "colors", []string{"GREEN", "RED", "GREEN"}))
	assert.Equal(t, []string{"a", "b"}, echo(t, library, "sorted", []string{"b", "a"}))
	assert.Equal(t, []string{}, echo(t, library, "colorArray", []string{}))
	assert.Equal(t, []string{"RED", "GREEN"}, must(interp.As[[]string](library.Call(ctx, "colorArray", "RED", "GREEN"))))
	set := map[string]struct{}{"RED": {}}
	assert.Equal(t, set, echo(t, library, "colors", set))

	points := map[string][]point{"RED": {{X: 1, Height: 2, Color: "GREEN", Near: []point{{Color: "RED", Label: new("in"), Near: []point{}}}}}}
	assert.Equal(t, points, echo(t, library, "nested", points))
	tree := map[string]any{
		"list": []any{int32(1), "a", nil, map[string]any{"b": true}}, "bytes": []byte{1}, "numbered": map[any]any{int64(1): 2.5},
		"at": time.Unix(1, 2).UTC(), "for": time.Second, "price": interp.Decimal("1.50"), "big": big.NewInt(-7),
	}
	assert.Equal(t, tree, echo(t, library, "tree", tree))
	assert.Equal(t, "LinkedHashMap {a=[1], b=[], c=[2, 3]}", natural(library.Call(ctx, "show", map[string][]int{"c": {2, 3}, "a": {1}, "b": nil})))
	assert.IsType(t, interp.Value{}, natural(library.Call(ctx, "longs", []int{})), "as before there were adapters")

	type state struct{ Done bool }
	type bean struct {
		ID string
		state
		Counts map[string][]int
		Next   *bean
	}
	b := bean{"a", state{true}, map[string][]int{"n": {1}}, &bean{Counts: map[string][]int{}}}
	assert.Equal(t, b, echo(t, library, "bean", b))
	assert.Equal(t, "#7", natural(must(library.Call(ctx, "bean", struct{ Id int }{7})).Call(ctx, "getID")))

	t.Run("generic signatures", func(t *testing.T) {
		assert.Equal(t, int64(3), natural(library.Call(ctx, "unbox", struct{ Content int }{3})))
		assert.Equal(t, int64(4), natural(library.Call(ctx, "viaFunction", func(string) []int { return []int{4} })))
		longs := must(classIn(t, vm, "Library$Longs").New(ctx))
		must(longs.Call(ctx, "add", []int{5}))
		assert.Equal(t, []any{[]any{int64(5)}}, must(interp.As[[]any](longs, nil)))
	})

	t.Run("Optional", func(t *testing.T) {
		assert.Equal(t, 2, echo(t, library, "optional", 1))
		assert.Equal(t, new(2), echo(t, library, "optional", new(1)))
		assert.Nil(t, echo[*int](t, library, "optional", nil))
		assert.Equal(t, 0, echo(t, library, "optionalInt", 0))
		assert.ErrorIs(t, failure(interp.As[int](library.Call(ctx, "optionalInt", (*int)(nil)))), interp.ErrNull)
	})

	t.Run("what does not fit", func(t *testing.T) {
		err := failure(library.Call(ctx, "nested", map[string][]point{"RED": {{Color: "BLUE"}}}))
		e, _ := errors.AsType[*interp.MismatchError](err)
		require.NotNil(t, e, err)
		assert.Equal(t, []string{"key RED", "element 0", "component color"}, e.Place[1:])
		assert.Equal(t, `"BLUE" is no constant of Library$Color`, e.Reason)
		mismatch(t, failure(library.Call(ctx, "point", struct{ X int }{})), "no field for the component y")
		mismatch(t, failure(library.Call(ctx, "bean", struct{ Typo int }{})), "field Typo: Library$Bean has no setter")
		mismatch(t, failure(interp.As[struct{ Typo int }](library.Call(ctx, "circle"))), "has no getter")
		mismatch(t, failure(interp.As[map[int]int](library.Call(ctx, "same", map[any]int{int32(1): 1, int64(1): 2}))), "two keys are both 1")
		mismatch(t, failure(interp.As[map[any]int](library.Call(ctx, "same", map[[1]byte]int{{1}: 1}))), "no valid one")
		type chain struct{ Next *chain }
		circle, cycle := &chain{}, map[string]any{}
		circle.Next, cycle["a"], cycle["b"] = circle, cycle, []any{cycle, cycle}
		mismatch(t, failure(interp.As[chain](library.Call(ctx, "circle"))), "nested more than")
		mismatch(t, failure(library.Call(ctx, "bean", circle)), "nested more than")
		mismatch(t, failure(library.Call(ctx, "tree", cycle)), "nested more than")
	})
}

func TestAdaptersComeLast(t *testing.T) {
	library := classIn(t, startVM(t, interp.Config{}), "Library")
	for _, c := range []struct {
		method string
		arg    any
		want   string
	}{
		{"old", []string{"a"}, "Object"}, {"old", "RED", "Object"}, {"old", time.Second, "Object"},
		{"oldVariadic", []string{"a"}, "variadic"}, {"oldVariadic", "RED", "variadic"}, {"oldVariadic", map[int]int{}, "variadic"},
		{"rank", []int{1}, "Collection"}, {"rank", slices.Values([]int{1}), "Iterable"}, {"rank", time.Now(), "Date"}, {"rank", &bytes.Buffer{}, "InputStream"},
	} {
		assert.Equal(t, c.want, natural(library.Call(t.Context(), c.method, c.arg)), "%s(%T)", c.method, c.arg)
	}
}

func TestTimesAndBigNumbers(t *testing.T) {
	runnableJDKs(t, func(t *testing.T, jdk testjdk.JDK) {
		ctx, vm := t.Context(), startVM(t, interp.Config{JavaHome: jdk.Home})
		library := classIn(t, vm, "Library")
		x := time.Date(1969, 7, 20, 23, 17, 40, 123456789, must(time.LoadLocation("America/New_York")))
		for method, want := range map[string]string{
			"instant": "1969-07-21 03:17:40.123456789 +0000 UTC", "timestamp": "1969-07-21 03:17:40.123456789 +0000 UTC",
			"zoned": x.String(), "offset": "1969-07-20 23:17:40.123456789 -0400 -0400", "calendar": "1969-07-20 23:17:40.123 -0400 EDT",
			"local": "1969-07-20 23:17:40.123456789 +0000 UTC", "day": "1969-07-20 00:00:00 +0000 UTC", "date": "1969-07-21 03:17:40.123 +0000 UTC",
		} {
			assert.Equal(t, want, echo(t, library, method, x).String(), method)
		}
		assert.Equal(t, "1969-07-21T04:17:40.123456789+01:00", must(library.Call(ctx, "zoned", x.In(time.FixedZone("Asia/Tokyo", 3600)))).String())
		for _, d := range []time.Duration{0, -1, 90 * time.Minute, math.MinInt64, math.MaxInt64} {
			assert.Equal(t, d, echo(t, library, "duration", d))
		}
		longest := must(library.Call(ctx, "duration", time.Duration(math.MaxInt64)))
		mismatch(t, failure(interp.As[time.Duration](longest.Call(ctx, "plusNanos", 1))), "does not fit time.Duration")

		for _, text := range []string{"0", "-1", "128", "-128", "-129", "-340282366920938463463374607431768211456"} {
			n, _ := new(big.Int).SetString(text, 10)
			assert.Equal(t, text, must(library.Call(ctx, "integer", n)).String())
			assert.Equal(t, text, echo(t, library, "integer", n).String())
		}
		assert.Equal(t, uint64(math.MaxUint64), echo(t, library, "integer", uint64(math.MaxUint64)))
		for _, d := range []interp.Decimal{"19.90", "0.000", "1E+3", "1E+2000000000"} {
			assert.Equal(t, d, echo(t, library, "decimal", d))
		}
		price, _ := interp.Decimal("-19.90").Rat()
		assert.Equal(t, "-199/10", price.String())
		assert.Equal(t, "-1/8", echo(t, library, "decimal", big.NewRat(-1, 8)).String())
		assert.Equal(t, "0.1000000000000000055511151231257827021181583404541015625", must(library.Call(ctx, "decimal", big.NewFloat(0.1))).String())
		assert.Equal(t, 1000, must(interp.As[int](library.Call(ctx, "decimal", interp.Decimal("1E+3")))))
		mismatch(t, failure(library.Call(ctx, "decimal", big.NewRat(1, 3))), "has no end")
		mismatch(t, failure(library.Call(ctx, "decimal", interp.Decimal("1,5"))), "not a decimal number")
		mismatch(t, failure(interp.As[float64](library.Call(ctx, "decimal", interp.Decimal("0.1")))), "does not fit float64")
		mismatch(t, failure(interp.As[*big.Rat](library.Call(ctx, "decimal", interp.Decimal("1E+2000000000")))), "fits only a Decimal")
	})
}

func TestSequences(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{})
	library := classIn(t, vm, "Library")
	stopped := make(chan bool, 1)
	var endless iter.Seq[int] = func(yield func(int) bool) {
		for i := 0; yield(i); i++ {
		}
		stopped <- true
	}
	assert.Equal(t, int64(6), natural(library.Call(ctx, "twice", slices.Values([]int{1, 2}))))
	assert.Equal(t, []int{0, 1, 2}, must(interp.As[[]int](library.Call(ctx, "firstThree", endless))))
	<-stopped // by the stream's close
	assert.Equal(t, int64(0), natural(library.Call(ctx, "first", endless)))
	for system := classIn(t, vm, "java.lang.System"); len(stopped) == 0; {
		must(system.Call(ctx, "gc"))
	}
	thrown(t, failure(library.Call(ctx, "first", slices.Values([]int{}))), "java.util.NoSuchElementException")
	assert.ErrorIs(t, failure(library.Call(ctx, "twice", func(yield func(int, error) bool) { _ = yield(1, nil) && yield(0, io.ErrClosedPipe) })), io.ErrClosedPipe)
	assert.ErrorContains(t, failure(library.Call(ctx, "twice", func(func(int) bool) { panic("in the sequence") })), "in the sequence")
	short, cancel := context.WithCancel(ctx)
	assert.Equal(t, context.Canceled, failure(library.Call(short, "twice", func(func(int) bool) { cancel(); <-ctx.Done() })))

	var got []int
	for n := range must(interp.As[iter.Seq[int]](library.Call(ctx, "naturals"))) {
		if got = append(got, n); n == 2 {
			break
		}
	}
	assert.Equal(t, []int{0, 1, 2}, got)
	assert.Equal(t, true, natural(library.Get(ctx, "closed")))
	var seen []string
	for n, err := range must(interp.As[iter.Seq2[int, error]](library.Call(ctx, "failing"))) {
		seen = append(seen, fmt.Sprint(n, err))
	}
	assert.Equal(t, []string{"1 <nil>", "0 java.lang.ArithmeticException: / by zero"}, seen)
	assert.Panics(t, func() { _ = slices.Collect(must(interp.As[iter.Seq[int]](library.Call(ctx, "failing")))) })

	short, cancel = context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	assert.Equal(t, context.DeadlineExceeded, failure(interp.Convert[[]int](short, must(library.Call(ctx, "naturals")))))
}

type closingBuffer struct {
	bytes.Buffer
	closes int
}

func (b *closingBuffer) Close() error { b.closes++; return nil }

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestStreams(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{})
	library := classIn(t, vm, "Library")
	text := strings.Repeat("\xff0123456789", 20_000)
	var out closingBuffer
	assert.Equal(t, int64(len(text)), natural(library.Call(ctx, "copy", iotest.DataErrReader(strings.NewReader(text)), &out)))
	assert.Equal(t, text, out.String())
	assert.Equal(t, 1, out.closes)

	assert.NoError(t, iotest.TestReader(must(interp.As[io.Reader](library.Call(ctx, "buffered", strings.NewReader(text[:300])))), []byte(text[:300])))
	out.Reset()
	w := must(interp.As[io.WriteCloser](library.Call(ctx, "buffered", &out, 1<<20)))
	assert.Equal(t, len(text), must(io.WriteString(w, text)))
	assert.Zero(t, out.Len())
	require.NoError(t, w.Close())
	assert.Equal(t, text, out.String())
	assert.Equal(t, "java.io.BufferedOutputStream", must(library.Call(ctx, "same", w)).Class().String(), "it goes back as itself")

	err := failure(library.Call(ctx, "copy", strings.NewReader(text), failingWriter{}))
	thrown(t, err, "java.io.IOException")
	assert.ErrorIs(t, err, io.ErrClosedPipe)
	broken := must(interp.As[io.Reader](library.Call(ctx, "buffered", io.MultiReader(strings.NewReader("ab"), iotest.ErrReader(io.ErrUnexpectedEOF)))))
	read, err := io.ReadAll(broken)
	assert.Equal(t, "ab", string(read))
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	thrown(t, failure(library.Call(ctx, "readBeyond", zeros{})), "java.lang.IndexOutOfBoundsException")
	mismatch(t, failure(interp.As[io.Writer](library.Call(ctx, "buffered", zeros{}))), "does not fit io.Writer")

	const size = 64 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	through := must(interp.As[io.Reader](library.Call(ctx, "buffered", io.LimitReader(zeros{}, size))))
	assert.Equal(t, int64(size), must(io.CopyBuffer(struct{ io.Writer }{io.Discard}, through, make([]byte, 1<<20))))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(size/8))
}

func TestValuesPrintThemselves(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{})
	library := classIn(t, vm, "Library")
	list, unprintable := must(library.Call(ctx, "longs", []int{1})), must(library.Call(ctx, "unprintable"))
	assert.Equal(t, "[1, 0]", fmt.Sprint(list))
	assert.Equal(t, "[RED green]", must(library.Call(ctx, "colorArray", "RED", "GREEN")).String())
	assert.Regexp(t, `^Library\$1@[0-9a-f]+$`, unprintable.String())
	require.NoError(t, vm.Close())
	assert.Equal(t, list.Identity(), list.String())
	assert.Equal(t, interp.ErrClosed, failure(interp.As[[]int](list, nil)))
}

func TestErrorsAreTyped(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{})
	calls := classIn(t, vm, "Calls")
	for member, err := range map[string]error{
		"absent": failure(calls.Call(ctx, "absent")), "field": failure(calls.Get(ctx, "field")), "cross(II)": failure(calls.Method(ctx, "cross(II)")),
		"<init>": failure(classIn(t, vm, "java.lang.Math").New(ctx)), "ofNull": failure(interp.Value{}.Call(ctx, "ofNull")),
	} {
		var e *interp.MemberError
		require.ErrorAs(t, err, &e)
		assert.Equal(t, member, e.Member)
	}
	var ambiguous *interp.AmbiguityError
	require.ErrorAs(t, failure(calls.Call(ctx, "cross", 1, 1)), &ambiguous)
	assert.Len(t, ambiguous.Candidates, 2)
	mismatch(t, failure(calls.Call(ctx, "cross", "a", 1)), "no Calls.cross takes")
	assert.ErrorIs(t, failure(interp.As[string](calls.Call(ctx, "text", interp.NullString))), interp.ErrNull)
	assert.NotErrorIs(t, failure(interp.As[[]string](calls.Call(ctx, "texts", []any{nil}))), interp.ErrNull, "the result itself is not null")
}
