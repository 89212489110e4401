package cli

import (
	"bytes"
	"encoding/json"
	"io"

	"enforce/internal/pattern"
)

// reportJSON prints a value all of whose text is [privacy.Text]. A test holds its callers to that.
func (a *app) reportJSON(report any) error { return encodeJSON(a.Stdout, "  ", report) }

var jsonString = pattern.Lazy(`"(?:[^"\\]|\\.)*"`)

// json prints any other value, with each of its strings scrubbed.
func (a *app) json(value any) error {
	var encoded bytes.Buffer
	if err := encodeUnscrubbed(&encoded, value); err != nil {
		return err
	}
	_, err := a.Stdout.Write(jsonString().ReplaceAllFunc(encoded.Bytes(), a.scrubQuoted))
	return err
}

// scrubQuoted scrubs one string of JSON, whose escapes would hide a secret.
func (a *app) scrubQuoted(quoted []byte) []byte {
	var content string
	var scrubbed bytes.Buffer
	_ = json.Unmarshal(quoted, &content) // we encoded it
	_ = encodeJSON(&scrubbed, "", a.secrets().Scrub(content))
	return bytes.TrimSuffix(scrubbed.Bytes(), []byte("\n"))
}

func encodeJSON(w io.Writer, indent string, value any) error {
	return newEncoder(w, indent).Encode(value)
}

// encodeUnscrubbed is the one way past that test: for [app.json], and for what has no text but our own.
func encodeUnscrubbed(w io.Writer, value any) error { return newEncoder(w, "  ").Encode(value) }

func newEncoder(w io.Writer, indent string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder
}
