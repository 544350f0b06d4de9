//go:build linux && (amd64 || arm64)

package boundshop_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	shop "github.com/gojvm/gojvm/internal/test/boundshop"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/loader"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func failure[T any](_ T, err error) error { return err }

type listener struct{ heard []string }

func (l *listener) Added(ctx context.Context, item shop.Shop_Item, note string) error {
	name, err := item.Name(ctx)
	l.heard = append(l.heard, name, note)
	return err
}

func (l *listener) Wants(_ context.Context, size shop.Shop_Size) (bool, error) {
	return size == shop.Shop_Size_SMALL, nil
}

func (l *listener) Name(context.Context) (string, error) { return "mine", nil }

func TestBindings(t *testing.T) {
	ctx, classes := t.Context(), testjdk.Default(t).CompileDir(t, "testdata")
	vm := must(interp.New(interp.Config{ClassPath: classes}))
	defer vm.Close()

	t.Run("methods", func(t *testing.T) {
		assert.Equal(t, int32(-1), must(shop.ShopSum(ctx, vm, math.MaxInt32, math.MinInt32)))
		s := must(shop.NewShop(ctx, vm))
		require.NoError(t, s.AddStringLong(ctx, "tea", 250))
		require.NoError(t, s.Add(ctx, must(shop.NewShop_Item(ctx, vm, "pot", "19.90", shop.Shop_Size_LARGE))))
		pot := must(s.Find(ctx, "pot"))
		assert.Equal(t, "Item[name=pot, price=19.90, size=LARGE]", fmt.Sprint(*pot))
		assert.Equal(t, shop.Shop_Size_LARGE, must(pot.Size(ctx)))
		assert.Nil(t, must(s.Find(ctx, "cup")))
		var names []string
		for item, err := range must(s.Items(ctx)) {
			require.NoError(t, err)
			names = append(names, must(item.Name(ctx)))
		}
		assert.Equal(t, []string{"tea", "pot"}, names)
		var text strings.Builder
		require.NoError(t, s.Export(ctx, &text))
		assert.Contains(t, text.String(), "price=2.50")
		assert.Equal(t, time.Unix(61, 0).UTC(), must(s.Later(ctx, time.Unix(1, 0), time.Minute)))

		cheapest := must(s.Cheapest(ctx))
		assert.Equal(t, "tea", must(must(interp.Convert[shop.Shop_Item](ctx, cheapest.Value())).Name(ctx)))
		assert.ErrorContains(t, failure(interp.Convert[shop.Shop](ctx, cheapest.Value())), "shop.Shop$Item does not fit boundshop.Shop")
		assert.ErrorContains(t, failure(shop.Shop(cheapest).Size(ctx)), "shop.Shop$Item does not fit shop.Shop")
		half := shop.Shop_PricedFunc(func(context.Context) (interp.Decimal, error) { return "0.5", nil })
		assert.Equal(t, interp.Decimal("32.90"), must(shop.ShopTotal(ctx, vm, cheapest, pot, shop.Shop_Size_LARGE, half)))
	})

	t.Run("null", func(t *testing.T) {
		s := must(shop.NewShopListener(ctx, vm, nil))
		assert.ErrorIs(t, failure(s.ListenerName(ctx)), interp.ErrNull)
		assert.True(t, must(s.IsNull(ctx, interp.NullString)))
		assert.False(t, must(s.IsNull(ctx, "")))
		var missing *interp.MemberError
		assert.ErrorAs(t, failure(shop.Shop{}.Size(ctx)), &missing)
	})

	t.Run("fields and enums", func(t *testing.T) {
		assert.Equal(t, "café\n", shop.Shop_NAME)
		assert.Len(t, [shop.Shop_LIMIT]int{}, 3)
		assert.True(t, math.IsNaN(must(shop.Shop_UNKNOWN(ctx, vm))))
		require.NoError(t, shop.SetShop_motto(ctx, vm, "cheap"))
		assert.Equal(t, "cheap", must(shop.Shop_motto(ctx, vm)))
		s := must(shop.NewShop(ctx, vm))
		assert.Nil(t, must(s.FieldFloor(ctx)))
		require.NoError(t, s.SetFieldFloor(ctx, new(int32(2))))
		assert.Equal(t, new(int32(2)), must(s.FieldFloor(ctx)))
		assert.Equal(t, interp.Decimal("10"), must(shop.Shop_Size_LARGE.Price(ctx, vm)))
		assert.Equal(t, []shop.Shop_Size{"SMALL", "LARGE"}, must(shop.Shop_SizeValues(ctx, vm)))
		assert.Equal(t, "Size", must(shop.ShopShow(ctx, vm, shop.Shop_Size_SMALL)))
	})

	t.Run("generics", func(t *testing.T) {
		box := must(shop.Shop_BoxOf(ctx, vm, "a"))
		assert.Equal(t, "a", must(box.Kept(ctx)))
		assert.True(t, must(box.Test(ctx, shop.PredicateFunc[string](func(_ context.Context, s string) (bool, error) { return s == "a", nil }))))
		assert.Equal(t, []string{"a"}, must(shop.Shop_Box[[]string](must(box.Listed(ctx))).Kept(ctx)))
		assert.Equal(t, map[int64]int32{7: 2}, must(shop.Shop_BoxCount(ctx, vm, []int64{7, 8})))
		tags := must(shop.NewShop_Tags(ctx, vm))
		require.NoError(t, tags.Keep(ctx, []int64{4}))
		assert.Equal(t, int64(4), must(tags.First(ctx)))
	})

	t.Run("an interface in Go", func(t *testing.T) {
		var l listener
		s := must(shop.NewShopListener(ctx, vm, must(shop.ImplementShop_Listener(ctx, vm, &l))))
		require.NoError(t, s.AddStringLong(ctx, "tea", 1))
		assert.Equal(t, []string{"tea", interp.NullString}, l.heard)
		assert.Equal(t, "mine", must(s.ListenerName(ctx)))
	})

	t.Run("a mount", func(t *testing.T) {
		plugin := func() *loader.Loader {
			return vm.Loaders().NewLoader("plugin", vm.Loaders().App(), loader.ChildFirst(classpath.OpenPath(classes, classpath.Options{})))
		}
		mount := must(vm.Mount(plugin()))
		require.NoError(t, shop.SetShop_motto(ctx, mount, "first"))
		assert.Equal(t, "first", must(shop.Shop_motto(ctx, mount)))
		assert.Equal(t, interp.Decimal("1"), must(shop.ShopTotal(ctx, mount, shop.Shop_Size_SMALL)))
		require.NoError(t, mount.Reload(plugin()))
		assert.ErrorIs(t, failure(shop.Shop_motto(ctx, mount)), interp.ErrNull)
		mount.Close()
		assert.ErrorContains(t, failure(shop.Shop_motto(ctx, mount)), "closed")
	})

	t.Run("a trivial call allocates nothing", func(t *testing.T) {
		s := must(shop.NewShop(ctx, vm))
		assert.Zero(t, testing.AllocsPerRun(1000, func() { must(shop.ShopSum(ctx, vm, 1000, must(s.Size(ctx)))) }))
	})
}
