package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"osmia/core/wire"
)

const maxConfigBytes = 1 << 20

// configNames are a folder's project files. The first that exists is the only one read.
var configNames = []string{".osmia.json", ".alveary.json"}

// ReadConfig reads a folder's project file. Without one it returns the defaults. An error names
// the file and the lines at fault, and comes with what could be read, over the defaults.
func ReadConfig(folder string) (wire.FolderConfig, error) {
	file := configPath(folder)
	data, err := readSmall(file)
	if err != nil {
		return defaultConfig(), wire.Errorf(wire.Invalid, "%s cannot be read (%v); mend or remove it", file, err)
	}
	config, err := parseConfig(data)
	if err != nil {
		return config, wire.Errorf(wire.Invalid, "%s, %v", file, err)
	}
	return config, nil
}

// configPath is the project file that a folder has, or else would get.
func configPath(folder string) string {
	for _, name := range configNames {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return filepath.Join(folder, configNames[0])
}

// readSmall looks before it reads, since a repository can hold a link to a device or a pipe.
func readSmall(file string) ([]byte, error) {
	switch info, err := os.Stat(file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxConfigBytes:
		return nil, errors.New("it is not a plain file of at most 1 MiB")
	}
	return os.ReadFile(file)
}
