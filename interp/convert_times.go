package interp

import (
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

const (
	instant        = "java/time/Instant"
	zonedDateTime  = "java/time/ZonedDateTime"
	offsetDateTime = "java/time/OffsetDateTime"
	localDateTime  = "java/time/LocalDateTime"
	localDate      = "java/time/LocalDate"
	zoneID         = "java/time/ZoneId"
	zoneOffset     = "java/time/ZoneOffset"
	duration       = "java/time/Duration"
	date           = "java/util/Date"
	timestamp      = "java/sql/Timestamp"
	calendar       = "java/util/GregorianCalendar"
)

func (im importer) time(x time.Time, to javaType) (heap.Value, fit, error) {
	classes := []string{instant, zonedDateTime, offsetDateTime, date, timestamp, calendar, localDateTime, localDate}
	rank := im.firstThatFits(to, classes...)
	if rank < 0 {
		return noAdapter()
	}
	if rank == 0 && to.Def.Package() == "java/time/temporal" { // a formatter wants the fields of a date
		rank = 1
	}
	v, err := im.make(func(j *jdkCalls) heap.Value {
		class := classes[rank]
		v := j.static(instant, "ofEpochSecond", "(JJ)"+descriptorOf(instant), heap.Long(x.Unix()), heap.Long(x.Nanosecond()))
		in := func(class string, zone heap.Value) heap.Value {
			return j.static(class, "ofInstant", "("+descriptorOf(instant)+descriptorOf(zoneID)+")"+descriptorOf(class), v, zone)
		}
		switch class {
		case instant:
			return v
		case date, timestamp:
			return j.static(class, "from", "("+descriptorOf(instant)+")"+descriptorOf(class), v)
		case zonedDateTime:
			return in(class, zoneOf(j, x, v))
		case calendar:
			return j.static(class, "from", "("+descriptorOf(zonedDateTime)+")"+descriptorOf(class), in(zonedDateTime, zoneOf(j, x, v)))
		}
		return in(class, offsetOf(j, x))
	})
	return v, fit(rank), err
}

func offsetOf(j *jdkCalls, x time.Time) heap.Value {
	_, seconds := x.Zone()
	return j.static(zoneOffset, "ofTotalSeconds", "(I)"+descriptorOf(zoneOffset), heap.Int(seconds))
}

// zoneOf is the region that x's location names, if Java has one that agrees on the offset, and else that offset.
func zoneOf(j *jdkCalls, x time.Time, at heap.Value) heap.Value {
	if name := x.Location().String(); x.Location() != time.UTC && x.Location() != time.Local && name != "" {
		regions := j.static("java/time/zone/ZoneRulesProvider", "getAvailableZoneIds", "()Ljava/util/Set;")
		if j.method(collection, "contains", "("+objectType+")Z", regions, j.text(name)).Bool() {
			zone := j.static(zoneID, "of", "(Ljava/lang/String;)"+descriptorOf(zoneID), j.text(name))
			const rules = "java/time/zone/ZoneRules"
			offset := j.method(rules, "getOffset", "("+descriptorOf(instant)+")"+descriptorOf(zoneOffset), j.get(zone, zoneID, "getRules", descriptorOf(rules)), at)
			if _, seconds := x.Zone(); int(j.method(zoneOffset, "getTotalSeconds", "()I", offset).Int()) == seconds {
				return zone
			}
		}
	}
	return offsetOf(j, x)
}

func (v Value) isTime() bool {
	return slices.ContainsFunc([]string{
		"java.time.Instant", "java.time.ZonedDateTime", "java.time.OffsetDateTime", "java.time.LocalDateTime", "java.time.LocalDate",
		"java.util.Date", "java.util.Calendar",
	}, v.isA)
}

func (ex exporter) storeTime(v Value, to reflect.Value) error {
	if !v.isTime() {
		return errNoAdapter
	}
	return ex.inJava(v, func(_ exporter, j *jdkCalls) error {
		to.Set(reflect.ValueOf(timeOf(j, v)))
		return nil
	})
}

// timeOf is in UTC if v has no zone.
func timeOf(j *jdkCalls, v Value) time.Time {
	o := heap.Ref(v.ref)
	at := func(o heap.Value) time.Time {
		return time.Unix(j.method(instant, "getEpochSecond", "()J", o).Bits, int64(j.method(instant, "getNano", "()I", o).Int())).UTC()
	}
	switch {
	case v.isA("java.time.Instant"):
		return at(o)
	case v.isA("java.sql.Timestamp"):
		return at(j.get(o, date, "toInstant", descriptorOf(instant)))
	case v.isA("java.util.Date"): // toInstant of java.sql.Date throws
		return time.UnixMilli(j.method(date, "getTime", "()J", o).Bits).UTC()
	case v.isA("java.util.GregorianCalendar"):
		o = j.get(o, calendar, "toZonedDateTime", descriptorOf(zonedDateTime))
	case v.isA("java.util.Calendar"):
		return at(j.get(o, "java/util/Calendar", "toInstant", descriptorOf(instant)))
	case v.isA("java.time.OffsetDateTime"):
		o = j.get(o, offsetDateTime, "toZonedDateTime", descriptorOf(zonedDateTime))
	case v.isA("java.time.LocalDate"):
		o = j.get(o, localDate, "atStartOfDay", descriptorOf(localDateTime))
		fallthrough
	case v.isA("java.time.LocalDateTime"):
		o = j.method(localDateTime, "atZone", "("+descriptorOf(zoneID)+")"+descriptorOf(zonedDateTime), o, offsetOf(j, time.Time{}))
	}
	x := at(j.get(o, zonedDateTime, "toInstant", descriptorOf(instant)))
	offset, zone := j.get(o, zonedDateTime, "getOffset", descriptorOf(zoneOffset)), j.get(o, zonedDateTime, "getZone", descriptorOf(zoneID))
	seconds, name := int(j.method(zoneOffset, "getTotalSeconds", "()I", offset).Int()), ""
	if j.err == nil && zone.Ref.Class() != offset.Ref.Class() {
		name = j.t.VM().GoString(j.get(zone, zoneID, "getId", "Ljava/lang/String;").Ref)
		if location, err := time.LoadLocation(name); err == nil {
			if _, there := x.In(location).Zone(); there == seconds {
				return x.In(location)
			}
		}
	}
	if seconds == 0 && name == "" {
		return x
	}
	return x.In(time.FixedZone(name, seconds))
}

func (im importer) duration(d time.Duration, to javaType) (heap.Value, fit, error) {
	if im.firstThatFits(to, duration) < 0 {
		return noAdapter()
	}
	v, err := im.make(func(j *jdkCalls) heap.Value {
		return j.static(duration, "ofNanos", "(J)"+descriptorOf(duration), heap.Long(d))
	})
	return v, 0, err
}

func (ex exporter) storeDuration(v Value, to reflect.Value) error {
	seconds, nanos := v.ref.Class().Field("seconds").Get(v.ref).Bits, int64(v.ref.Class().Field("nanos").Int(v.ref))
	const limit = math.MaxInt64/int64(time.Second) + 1
	total := seconds*int64(time.Second) + nanos
	if seconds >= limit || seconds < -limit || (total < 0) != (seconds < 0) {
		return mismatchf("a Duration of %d seconds does not fit time.Duration", seconds)
	}
	to.SetInt(total)
	return nil
}
