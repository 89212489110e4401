// Command release writes an archive for each platform, and their checksums, to
// dist/. Run it in the module's root. The same source and Go give the same bytes.
//
// Its arguments, such as linux/amd64, are the platforms to build. With none it builds all.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

const (
	distDir   = "dist"
	platforms = "darwin/amd64 darwin/arm64 linux/amd64 linux/arm64 windows/amd64 windows/arm64"
)

func main() {
	log.SetFlags(0)
	if err := release(context.Background(), os.Args[1:]); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(ctx context.Context, wanted []string) error {
	all := strings.Fields(platforms)
	if len(wanted) == 0 {
		wanted = all
	}
	for _, platform := range wanted {
		if !slices.Contains(all, platform) {
			return fmt.Errorf("there is no platform %q; give some of: %s", platform, platforms)
		}
	}
	if err := os.MkdirAll(distDir, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	var prefix string
	for _, platform := range wanted {
		goos, goarch, _ := strings.Cut(platform, "/")
		b, err := assemble(ctx, goos, goarch)
		if err != nil {
			return fmt.Errorf("build for %s: %w", platform, err)
		}
		prefix = "enforce_" + strings.TrimPrefix(b.version, "v") + "_"
		folder := prefix + goos + "_" + goarch
		ending, pack := ".tar.gz", b.tar
		if goos == "windows" {
			ending, pack = ".zip", b.zip
		}
		var archive bytes.Buffer
		if err := pack(&archive, folder); err != nil {
			return err
		}
		if err := write(folder+ending, archive.Bytes()); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), folder+ending)
	}
	return write(prefix+"checksums.txt", sums.Bytes())
}

func write(name string, data []byte) error {
	fmt.Println(distDir + "/" + name)
	return os.WriteFile(distDir+"/"+name, data, 0o644)
}
