package policy

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"enforce/internal/disk"
)

// documentedSetting is a row of the table in docs/configuration.md.
type documentedSetting struct {
	key, initial string
	userOnly     bool
}

func documentedSettings(t *testing.T) (rows []documentedSetting) {
	t.Helper()
	page, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\| `(\\w+)` \\| (.*)").FindAllStringSubmatch(string(page), -1) {
		rows = append(rows, documentedSetting{row[1], row[2], strings.Contains(row[3], "A project's config cannot set it")})
	}
	return rows
}

func TestTheSettingsAreAsDocumented(t *testing.T) {
	var config Config
	settings, documented := config.settings(), documentedSettings(t)
	if len(settings) != len(documented) {
		t.Fatalf("there are %d settings, and %d are documented", len(settings), len(documented))
	}
	for i, row := range documented {
		if s := settings[i]; s.key != row.key || (s.setBy == userOnly) != row.userOnly {
			t.Errorf("%+v is documented as %+v", s, row)
		}
		if err := settings[i].value.parse(row.initial); err != nil {
			t.Errorf("%s %s: %v", row.key, row.initial, err)
		}
	}
	if config != DefaultConfig() {
		t.Errorf("the documented defaults are %+v, and the real ones %+v", config, DefaultConfig())
	}
}

func TestEachVariableSetsAFieldOfItsOwn(t *testing.T) {
	defaults := reflect.ValueOf(DefaultConfig())
	setBy := map[string]string{}
	for _, row := range documentedSettings(t) {
		variable := "ENFORCE_" + strings.ToUpper(strings.ReplaceAll(row.key, "-", "_"))
		for _, value := range []string{"off", "77k", "77s", "$7"} {
			environment := map[string]string{variable: value}
			got := Open(disk.OS{}, t.TempDir(), func(name string) string { return environment[name] }).Config
			for field, set := range reflect.ValueOf(got).Fields() {
				if set.Equal(defaults.FieldByName(field.Name)) {
					continue
				}
				if other := setBy[field.Name]; other != "" && other != variable {
					t.Errorf("both %s and %s set %s", other, variable, field.Name)
				}
				setBy[field.Name] = variable
			}
		}
	}
	for field := range defaults.Fields() {
		if setBy[field.Name] == "" {
			t.Errorf("no variable sets %s", field.Name)
		}
	}
}
