package keyformat

import (
	"strconv"
	"strings"
	"testing"
)

func beginLine(kind string) string { return "-----BEGIN " + kind + "PRIVATE KEY-----" }
func endLine(kind string) string   { return "-----END " + kind + "PRIVATE KEY-----" }
func pem(kind, body string) string { return beginLine(kind) + body + endLine(kind) }

func (n noise) keyLines(count, width int) string {
	var lines []string
	for range count {
		lines = append(lines, n.base64(width))
	}
	return strings.Join(lines, "\n")
}

func TestPrivateKeys(t *testing.T) {
	n := newNoise(6)
	lines := n.keyLines(5, 64)
	body := "‹\n" + lines + "\nQ2x==\n›"
	tail := strings.Repeat("a1B2", 9)
	check(t,
		pem("", body), pem("RSA ", body)+"\n"+pem("EC ", body), pem("OPENSSH ", "‹\n"+n.keyLines(40, 70)+"\n›"),
		pem("RSA ", "‹\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,"+strings.ToUpper(n.hex(32))+"\n\n"+lines+"\n›"),
		"-----BEGIN PGP PRIVATE"+" KEY BLOCK-----‹\nComment: Work\n\n"+lines+"\nabc=\n=x9Qz\n›-----END PGP PRIVATE KEY BLOCK-----",
		pem("RSA ", "‹ MIIB ›"), pem("", "‹"+n.base64(1600)+"›"),

		beginLine("")+"‹ "+tail+" "+tail+"› Never log it.",
		beginLine("")+"‹\n"+lines+"›\n[cut]\nchecksum "+n.base64(44),
		beginLine("")+"‹\n"+lines+"›\n"+pem("", body),
	)
	for _, lineBreak := range []string{"\r\n", `\n`, `\\n`, `\r\n`, " ", "\\n\" +\n\t\"", "$\n"} {
		check(t, `"key": "`+strings.ReplaceAll(pem("", body), "\n", lineBreak)+`"`)
		check(t, beginLine("")+"‹"+strings.ReplaceAll("\n"+lines, "\n", lineBreak)+"›")
	}
	check(t, strings.ReplaceAll(pem("", body), "/", `\/`))
}

func TestPrivateKeysBehindMargins(t *testing.T) {
	n := newNoise(7)
	margins := []string{
		"    %d\t", "%d→", "deploy/certificates/production/server/key.pem:%d:", "+", "-", "    ", "# ",
		"2025-03-04T10:19:%dZ ", n.hex(40) + ":key:%d:", "\x1b[32m%d\x1b[m:",
	}
	for _, margin := range margins {
		for _, width := range []int{40, 64} {
			lines := strings.Split(pem("RSA ", "\n"+n.keyLines(4, width)+"\n"), "\n")
			for i := range lines {
				lines[i] = withMargin(margin, i+8) + lines[i]
			}
			whole := strings.Replace(strings.Join(lines, "\n"), "\n", "‹\n", 1)
			check(t, strings.Replace(whole, "-----END", "›-----END", 1), whole[:strings.LastIndexByte(whole, '\n')]+"›")
		}
	}
}

func withMargin(margin string, number int) string {
	return strings.ReplaceAll(margin, "%d", strconv.Itoa(number))
}

func TestMentionsOfPrivateKeys(t *testing.T) {
	n := newNoise(8)
	begin, end := beginLine("RSA "), endLine("RSA ")
	check(t,
		"it starts with "+begin+" you know",
		"const (\n\theader = \""+begin+"\"\n\tfooter = \""+end+"\"\n)",
		"header = \""+begin+"\"\npinned = \""+n.base64(43)+"=\"\nfooter = \""+end+"\"",
		"if (text.startsWith('"+begin+"')) {\n  return parseTraditionalOpenSslPrivateKeyFromText(text)\n}",
		begin+"\n${key}\n"+end, begin+`\n%s\n`+end, begin+"\n...\n"+end, begin+"\nYOUR_KEY_HERE\n"+end, begin+end,
		begin+"\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC...\n"+end, begin+"\n"+strings.Repeat("X", 64)+"\n"+end,
		begin+"\n-----BEGIN CERTIFICATE-----\n"+n.keyLines(3, 64),
		"-----BEGIN PUBLIC KEY-----\n"+n.keyLines(3, 64)+"\n-----END PUBLIC KEY-----",
	)
}
