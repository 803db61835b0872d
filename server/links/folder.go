package links

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"
)

// Folder is a Store with a file for each record. It deletes none to make room.
type Folder struct {
	Path string
	// Quota bounds the bytes on disk.
	Quota int64

	lock sync.Mutex
	// used is known once the folder has been opened, which the first Put does.
	used   int64
	opened bool
}

const unfinished = "unfinished-"

// onDisk counts whole blocks, or else tiny links could use up the disk.
func onDisk(size int64) int64 { return (size + 4095) &^ 4095 }

func (f *Folder) open() error {
	if err := os.MkdirAll(f.Path, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(f.Path)
	f.used = 0
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil: // another server has just renamed it
		case strings.HasPrefix(entry.Name(), unfinished) && time.Since(info.ModTime()) > time.Minute:
			_ = os.Remove(filepath.Join(f.Path, entry.Name())) // a kill left it, and the next start tries again
		default:
			f.used += onDisk(info.Size())
		}
	}
	f.opened = err == nil
	return errors.Join(err, syncFolder(filepath.Dir(f.Path)))
}

// Get implements Store.
func (f *Folder) Get(id string) ([]byte, error) { return os.ReadFile(filepath.Join(f.Path, id)) }

// Put implements Store. A record gets its name only once it is whole on the disk.
func (f *Folder) Put(id string, record []byte) error {
	f.lock.Lock()
	defer f.lock.Unlock()
	if !f.opened {
		if err := f.open(); err != nil {
			return err
		}
	}
	if stored, _ := f.Get(id); !bytes.Equal(stored, record) {
		size := onDisk(int64(len(record))) - onDisk(int64(len(stored)))
		if f.used+size > f.Quota {
			return ErrFull
		}
		if err := f.write(id, record); err != nil {
			return err
		}
		f.used += size
	}
	return syncFolder(f.Path)
}

func (f *Folder) write(id string, record []byte) error {
	file, err := os.CreateTemp(f.Path, unfinished)
	if err != nil {
		return err
	}
	_, err = file.Write(record)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), filepath.Join(f.Path, id))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" { // which cannot
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
