//go:build linux

package process

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConfiguredZone(t *testing.T) {
	dir := t.TempDir()
	database := dir + "/zoneinfo"
	require.NoError(t, os.MkdirAll(database+"/Europe", 0o700))
	for name, rules := range map[string]string{"zoneinfo/Europe/Oslo": "north", "zoneinfo/Europe/Rome": "south", "copy": "south", "strange": "west"} {
		require.NoError(t, os.WriteFile(dir+"/"+name, []byte(rules), 0o600))
	}
	require.NoError(t, os.Symlink("zoneinfo//Europe/Oslo", dir+"/link"))
	for localtime, want := range map[string]string{"link": "Europe/Oslo", "copy": "Europe/Rome", "strange": "", "absent": ""} {
		assert.Equal(t, want, configuredZone(dir+"/"+localtime, database), localtime)
	}
}

func TestRuleZone(t *testing.T) {
	zone := ruleZone("CET-1CEST,M3.5.0,M10.5.0/3")
	require.NotNil(t, zone)
	assert.Equal(t, "+01:00", time.Date(2024, time.January, 1, 0, 0, 0, 0, zone).Format("Z07:00"))
	assert.Equal(t, "+02:00", time.Date(2024, time.July, 1, 0, 0, 0, 0, zone).Format("Z07:00"))
	assert.Nil(t, ruleZone("Europe/Oslo"))
}
