package session

import "testing"

func TestOnlyTheVendorsWordsMakeAUsualModel(t *testing.T) {
	for name, want := range map[string]bool{
		"claude-sonnet-4-5-20250929": true, "us.anthropic.claude-opus-4-1-20250805-v1:0": true, "gpt-5.1-codex-max": true,
		"gpt-4o-2024-08-06": true, "o3-mini": true, "gemini-2.5-flash-lite": true, "<synthetic>": true, "": true,
		"claude-tulip-orbit": false, "gpt-48151623": false, "4815-1623": false, "gpt-4815-1623-4248-1516": false,
	} {
		if isUsualModel(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}
