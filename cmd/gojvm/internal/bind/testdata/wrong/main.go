// Each marked line must be a compile error, and no other.
package main

import (
	"context"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/bind/testdata/guava"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/bind/testdata/phone"
	"github.com/gojvm/gojvm/interp"
)

func main() {
	var (
		ctx     context.Context
		vm      *interp.VM
		util    phone.PhoneNumberUtil
		number  phone.Phonenumber_PhoneNumber
		names   guava.HashMultimap[string, string]
		numbers guava.HashMultimap[string, int32]
	)
	names.PutAll(ctx, names)
	names.PutAll(ctx, numbers)                                           // wrong
	numbers.Put(ctx, "a", "b")                                           // wrong
	guava.StringsPadStart(ctx, vm, "7", "3", '0')                        // wrong
	guava.StringsPadLeft(ctx, vm, "7", 3, '0')                           // wrong
	util.Format(ctx, number, "E164")                                     // wrong
	util.Format(ctx, number, phone.PhoneNumberUtil_PhoneNumberType_UAN)  // wrong
	util.Format(ctx, util, phone.PhoneNumberUtil_PhoneNumberFormat_E164) // wrong
}
