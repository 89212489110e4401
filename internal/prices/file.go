package prices

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// File is the name of the user's own price list, in their config folder.
const File = "prices.tsv"

const columns = "model input output cache_read cache_write " +
	"long_above_tokens long_input long_output long_cache_read long_cache_write fast_multiplier from"

// Load returns the prices with the user's file in dir, if there is one. With an error it returns the built-in ones.
func Load(files disk.FS, dir string) (*List, error) {
	if dir == "" {
		return &List{}, nil
	}
	content, err := disk.ReadText(files, dir+"/"+File, 1<<20)
	if disk.Missing(err) {
		return &List{}, nil
	} else if err != nil {
		return &List{}, fmt.Errorf("read the prices: %w", err)
	}
	user, err := parse(content)
	if err != nil {
		return &List{}, fmt.Errorf("read the prices: %s/%s:%w", dir, File, err)
	}
	return &List{UserText: content, user: user}, nil
}

// parse reads a table whose header names its columns. Its errors begin with a line's number.
func parse(content string) (map[string][]priceRow, error) {
	r := csv.NewReader(strings.NewReader(content))
	r.Comma = '\t'
	r.Comment = '#'
	r.FieldsPerRecord = -1
	r.LazyQuotes = true
	names := strings.Fields(columns)
	var order []int // where each of the file's columns belongs
	models := map[string][]priceRow{}
	for {
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return models, nil
		} else if err != nil {
			return nil, fmt.Errorf(" %w", err)
		}
		if len(record) == 1 { // typed with spaces
			record = strings.Fields(record[0])
		}
		cells := make([]string, len(names))
		header := order == nil
		for i, cell := range record {
			cell = strings.ToLower(strings.TrimSpace(cell))
			if header {
				cell = strings.ReplaceAll(cell, " ", "_")
			}
			switch {
			case cell == "":
			case header && slices.Contains(names, cell):
				order = append(order, slices.Repeat([]int{-1}, i-len(order))...)
				order = append(order, slices.Index(names, cell))
			case header:
				err = fmt.Errorf("%q is not a column; want a header, separated by tabs, from: %s", text.Clip(cell, 40), columns)
			case i >= len(order) || order[i] < 0:
				err = fmt.Errorf("%q is under no column", text.Clip(cell, 40))
			default:
				cells[order[i]] = cell
			}
		}
		if err == nil && strings.Join(cells, "") != "" {
			var parsed priceRow
			parsed, err = parseRow(cells[1:])
			if cells[0] == "" {
				err = errors.New("the row names no model")
			}
			models[cells[0]] = append(models[cells[0]], parsed)
		}
		if err != nil {
			line, _ := r.FieldPos(0)
			return nil, fmt.Errorf("%d: %w", line, err)
		}
	}
}

// parseRow reads the cells after the model's name. A cache rate that is left out is the input's.
func parseRow(cells []string) (r priceRow, err error) {
	cells = append(cells, make([]string, numberColumns+1)...)
	for i, cell := range cells[:numberColumns] {
		position := i % (longAboveColumn + 1) // among input, output, cache_read and cache_write
		switch {
		case cell != "":
			r.cells[i], err = strconv.ParseFloat(strings.TrimPrefix(cell, "$"), 64)
			if err != nil || !(0 <= r.cells[i] && r.cells[i] < 1e9) {
				return r, fmt.Errorf("%q is not a number such as 1.25", text.Clip(cell, 40))
			}
		case position < 2 && (i < longAboveColumn || r.cells[longAboveColumn] > 0):
			return r, fmt.Errorf("%s is missing", strings.Fields(columns)[i+1])
		case position == 2 || position == 3:
			r.cells[i] = r.cells[i-position]
		}
	}
	if limit := r.cells[longAboveColumn]; 0 < limit && limit < 1000 {
		return r, fmt.Errorf("long_above_tokens is %q; write it in full, as 200000", cells[longAboveColumn])
	}
	if cells[numberColumns] != "" {
		r.from, err = time.Parse(time.DateOnly, cells[numberColumns])
		if err != nil {
			return r, fmt.Errorf("%q is not a date such as 2027-01-31", text.Clip(cells[numberColumns], 40))
		}
	}
	return r, nil
}
