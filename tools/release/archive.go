package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"slices"
	"time"
)

// fixedTime is the time of every file, so that an archive does not depend on when it was made.
func fixedTime() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

func (b *archiveContents) tar(to io.Writer, folder string) error {
	compressed := gzip.NewWriter(to)
	w := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		f := b.files[name]
		header := &tar.Header{Name: folder + "/" + name, Size: int64(len(f.data)), Mode: int64(f.mode), ModTime: fixedTime()}
		if err := w.WriteHeader(header); err != nil {
			return err
		}
		if _, err := w.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), compressed.Close())
}

func (b *archiveContents) zip(to io.Writer, folder string) error {
	w := zip.NewWriter(to)
	for _, name := range slices.Sorted(maps.Keys(b.files)) {
		header := &zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: fixedTime()}
		header.SetMode(b.files[name].mode)
		entry, err := w.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(b.files[name].data); err != nil {
			return err
		}
	}
	return w.Close()
}
