package text

// IsLower reports an ASCII small letter.
func IsLower(c byte) bool { return c-'a' < 26 }

// IsUpper reports an ASCII capital.
func IsUpper(c byte) bool { return c-'A' < 26 }

// IsLetter reports an ASCII letter.
func IsLetter(c byte) bool { return IsLower(c | 0x20) }

// IsDigit reports an ASCII digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsAlphanumeric reports an ASCII letter or digit.
func IsAlphanumeric(c byte) bool { return IsLetter(c) || IsDigit(c) }
