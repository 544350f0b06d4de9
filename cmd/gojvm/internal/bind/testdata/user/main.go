// User calls three libraries through the bindings that the test generates.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/bind/testdata/guava"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/bind/testdata/phone"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/bind/testdata/poi"
	"github.com/gojvm/gojvm/interp"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func main() {
	ctx, vm := context.Background(), must(interp.New(interp.Config{ClassPath: os.Args[1]}))
	defer vm.Close()
	useGuava(ctx, vm)
	usePhoneNumbers(ctx, vm)
	usePOI(ctx, vm)
}

func useGuava(ctx context.Context, vm *interp.VM) {
	camel := must(guava.CaseFormat_LOWER_UNDERSCORE.To(ctx, vm, guava.CaseFormat_LOWER_CAMEL, "no_java_here"))
	parts := must(must(must(guava.SplitterOnChar(ctx, vm, ',')).TrimResults(ctx)).SplitToList(ctx, "a, b"))
	list := must(guava.ImmutableListCopyOfIterable(ctx, vm, slices.Values([]int64{2, 1})))

	loads := 0
	length := guava.FunctionFunc[string, int32](func(_ context.Context, s string) (int32, error) {
		loads++
		return int32(len(s)), nil
	})
	builder := guava.CacheBuilder[string, int32](must(must(guava.CacheBuilderNewBuilder(ctx, vm)).ExpireAfterWrite(ctx, time.Hour)))
	cache := must(builder.BuildCacheLoader(ctx, must(guava.CacheLoaderFromFunction(ctx, vm, length))))
	must(cache.Get(ctx, "tea"))

	hash := must(must(guava.HashingSha256(ctx, vm)).HashBytesBytes(ctx, []byte("abc")))
	fmt.Println(camel, parts, must(guava.StringsPadStart(ctx, vm, "7", 3, '0')),
		must(interp.Convert[[]int](ctx, must(list.Reverse(ctx)).Value())), must(cache.Get(ctx, "tea")), loads, hash.String()[:8])
}

func usePhoneNumbers(ctx context.Context, vm *interp.VM) {
	util := must(phone.PhoneNumberUtilGetInstance(ctx, vm))
	number := must(util.Parse(ctx, "+41 44 668 18 00", interp.NullString))
	var found []string
	for match, err := range must(util.FindNumbers(ctx, "Call (202) 555-0143 today", "US")) {
		check(err)
		found = append(found, must(match.RawString(ctx)))
	}
	_, err := util.Parse(ctx, "none", "CH")
	thrown, _ := errors.AsType[*interp.Exception](err)
	reason := must(must(interp.Convert[phone.NumberParseException](ctx, thrown.Throwable)).GetErrorType(ctx))
	fmt.Println(must(util.Format(ctx, number, phone.PhoneNumberUtil_PhoneNumberFormat_E164)), must(util.GetNumberType(ctx, number)),
		must(number.GetCountryCode(ctx)), found, reason)
}

func usePOI(ctx context.Context, vm *interp.VM) {
	book := must(poi.WorkbookFactoryCreateBoolean(ctx, vm, true))
	row := must(must(book.CreateSheetString(ctx, "Prices")).CreateRow(ctx, 0))
	check(must(row.CreateCell(ctx, 0)).SetCellValueString(ctx, "tea"))
	check(must(row.CreateCell(ctx, 1)).SetCellValueDouble(ctx, 2.5))
	check(must(row.CreateCell(ctx, 2)).SetCellValueLocalDate(ctx, time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)))
	var file bytes.Buffer
	check(book.Write(ctx, &file))

	row = must(must(must(poi.WorkbookFactoryCreateInputStream(ctx, vm, &file)).GetSheet(ctx, "Prices")).GetRow(ctx, 0))
	var cells []string
	for cell, err := range must(row.Iterator(ctx)) {
		check(err)
		text := cell.String()
		if len(cells) == 2 {
			text = must(cell.GetLocalDateTimeCellValue(ctx)).Format(time.DateOnly)
		}
		cells = append(cells, fmt.Sprint(must(cell.GetCellType(ctx)), " ", text))
	}
	fmt.Println(strings.Join(cells, ", "))
}
