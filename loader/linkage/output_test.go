package linkage_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/loader/linkage"
)

func TestTextGroupsByCauseAndOnlyCountsWarnings(t *testing.T) {
	var gone []string
	for i := range 8 {
		gone = append(gone, fmt.Sprint("lib/Lib.gone\x1b\n", i))
	}
	report := checkJars(t, filesOf(caller("app/Main", gone...)), filesOf(caller("lib/Lib", "dep/Dep.run")))
	var out strings.Builder
	require.NoError(t, report.WriteText(&out, false))
	assert.Equal(t, 1, strings.Count(out.String(), "error: app.jar was built against another version of lib-1.jar\n"))
	assert.Contains(t, out.String(), `lib.Lib.gone\u001b\n0()`)
	assert.True(t, strings.HasSuffix(out.String(), "  and 3 more with this cause\n\n2 classes checked: 8 errors, 1 warning\n"), out.String())
	assert.NotContains(t, out.String(), "dep/Dep")
	assert.Contains(t, text(t, report), "dep/Dep")
}

func TestSARIF(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, hiddenMethod(t).WriteSARIF(&out, false))
	var log struct {
		Version string
		Runs    []struct {
			Results []struct {
				RuleID, Level string
				Locations     []struct{ PhysicalLocation json.RawMessage }
				Stacks        []struct{ Frames []any }
			}
		}
	}
	require.NoError(t, json.Unmarshal(out.Bytes(), &log))
	require.Len(t, log.Runs[0].Results, 1)
	result := log.Runs[0].Results[0]
	assert.Equal(t, "2.1.0 java.lang.NoSuchMethodError error", log.Version+" "+result.RuleID+" "+result.Level)
	assert.JSONEq(t, `{"artifactLocation": {"uri": "web/Server.java"}, "region": {"startLine": 3}}`, string(result.Locations[0].PhysicalLocation))
	assert.Len(t, result.Stacks[0].Frames, 2)
}

func TestBaselineSurvivesMovedCodeAndNewJars(t *testing.T) {
	lib := filesOf(caller("lib/Lib"))
	var file bytes.Buffer
	require.NoError(t, linkage.NewBaseline(checkJars(t, filesOf(caller("app/Main$1", "lib/Lib.old", "lib/Lib.fixed")), lib)).Write(&file))
	baseline, err := linkage.ParseBaseline([]byte("\uFEFF" + strings.ReplaceAll(file.String(), "\n", "\r\n")))
	require.NoError(t, err)

	later := checkJars(t, filesOf(caller("app/Main$2", "lib/Lib.run", "lib/Lib.fresh", "lib/Lib.old")), nil, lib)
	assert.Equal(t, 1, later.Accept(baseline))
	assert.Equal(t, 1, later.Accepted)
	require.Len(t, later.Findings, 1)
	assert.Equal(t, "fresh()V", later.Findings[0].Member)
}

func TestBadBaselines(t *testing.T) {
	for data, message := range map[string]string{
		``: "not a baseline", `{"version": 3}`: "format version 3", `{"version": 1, "accepted": [{"target": "a.B"}]}`: "entry 1",
	} {
		_, err := linkage.ParseBaseline([]byte(data))
		assert.ErrorContains(t, err, message)
	}
}

func FuzzParseBaseline(f *testing.F) {
	f.Add(`{"version": 1, "accepted": [{"error": "E", "class": "a.B$1", "target": "c.D", "member": "m()V"}]}`)
	f.Fuzz(func(t *testing.T, data string) {
		baseline, err := linkage.ParseBaseline([]byte(data))
		if err != nil {
			return
		}
		var file bytes.Buffer
		require.NoError(t, baseline.Write(&file))
		again, err := linkage.ParseBaseline(file.Bytes())
		require.NoError(t, err)
		assert.Equal(t, baseline, again)
	})
}
