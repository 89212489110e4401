package exittrap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"enforce/internal/text"
)

const (
	// maxHead is how much of an output is cleaned. It is over a hundred times what a client shows of a failure.
	maxHead = 4 << 20
	// maxMoved is the most that can be moved to make room, well within the deadline.
	maxMoved = 128 << 20
	// lastDescriptor is the highest that a script can use. The trap passes standard error as this one.
	lastDescriptor = 9
)

// outputFile is the client's file for one command's output.
//
// The client has it open, so it is changed in place. A background job may append to it at any moment, so it is never shortened.
type outputFile struct {
	// file can write anywhere, and appender only at the end.
	file, appender *os.File
	// head is the start of the file, as it was read.
	head string
}

// findOutput returns the client's file if one of the inherited descriptors appends to it, and otherwise nil.
func findOutput(isClients func(path string) bool) (*outputFile, error) {
	for descriptor := 1; descriptor <= lastDescriptor; descriptor++ {
		path := appendsTo(descriptor)
		if path != "" && isClients(path) {
			return openOutput(path)
		}
	}
	return nil, nil
}

// openOutput reads the head of a file, and leaves the file open for the rest of the process.
func openOutput(path string) (*outputFile, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	appender, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	head := make([]byte, min(size, maxHead))
	if _, err := file.ReadAt(head, 0); err != nil {
		return nil, err
	}
	if lineEnd := bytes.LastIndexByte(head, '\n'); size > maxHead && lineEnd > maxHead/2 {
		head = head[:lineEnd+1]
	}
	return &outputFile{file, appender, text.View(head)}, nil
}

// replaceHead puts other text in place of the head, and keeps all that follows.
func (o *outputFile) replaceHead(cleaned []byte) error {
	if strings.HasSuffix(o.head, "\n") && !bytes.HasSuffix(cleaned, []byte("\n")) {
		cleaned = append(cleaned, '\n')
	}
	growth := len(cleaned) - len(o.head)
	if growth <= 0 {
		_, err := o.file.WriteAt(pad(cleaned, -growth), 0)
		return err
	}
	rest, err := o.makeRoom(growth)
	if err != nil {
		return fmt.Errorf("a failed command's output is left as it was: %w", err)
	}
	_, err = o.file.WriteAt(slices.Concat(cleaned, rest), 0)
	return err
}

// pad adds spaces to the end of the last line, where a client trims them.
func pad(output []byte, spaces int) []byte {
	body := bytes.TrimSuffix(output, []byte("\n"))
	return slices.Concat(body, bytes.Repeat([]byte(" "), spaces), output[len(body):])
}

// makeRoom appends spaces and returns what lies between the head and them. No other writer touches a byte up to their end.
func (o *outputFile) makeRoom(spaces int) ([]byte, error) {
	size, err := o.file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	if size > maxMoved {
		return nil, fmt.Errorf("it is over %d MB", maxMoved>>20)
	}
	if _, err := o.appender.Write(bytes.Repeat([]byte(" "), spaces)); err != nil {
		return nil, err
	}
	end, err := o.appender.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	length := end - int64(spaces) - int64(len(o.head))
	if length < 0 {
		return nil, errors.New("something has shortened it")
	}
	rest := make([]byte, length)
	_, err = o.file.ReadAt(rest, int64(len(o.head)))
	return rest, err
}
