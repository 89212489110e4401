package policy

import (
	"cmp"
	"errors"
	"runtime"

	"enforce/internal/disk"
)

// BinDir is where the executables are installed, under the home folder. It does
// not follow XDG variables, because committed settings name it for a whole team.
const BinDir = ".local/share/enforce/bin"

// ErrNoHome means that there is nowhere to keep the user's files.
var ErrNoHome = errors.New("find the home folder: HOME is not set to an absolute path")

// UserFolders holds the folders that belong to the person running the agent.
// Each is "" when the environment gives no way to find it.
type UserFolders struct {
	Home   string
	Bin    string
	Config string // policy for every project
	State  string // a folder per project, and backups
}

// FindUser reads the user's folders from the environment.
func FindUser(getenv func(string) string) UserFolders {
	var u UserFolders
	home := getenv("HOME")
	if runtime.GOOS == "windows" && (home == "" || home[0] == '/') {
		home = cmp.Or(getenv("USERPROFILE"), home)
	}
	if disk.IsAbs(home) {
		u.Home = disk.Clean(home)
		u.Bin = disk.Abs(u.Home, BinDir)
	}
	u.Config = u.folder(getenv("XDG_CONFIG_HOME"), ".config")
	u.State = u.folder(getenv("XDG_STATE_HOME"), ".local/state")
	return u
}

// Cache returns the folder for what reports can work out again.
func (u UserFolders) Cache(getenv func(string) string) string {
	return u.folder(getenv("XDG_CACHE_HOME"), ".cache")
}

func (u UserFolders) folder(dir, fallback string) string {
	if disk.IsAbs(dir) {
		return disk.Clean(dir + "/enforce")
	}
	if u.Home == "" {
		return ""
	}
	return disk.Abs(u.Home, fallback+"/enforce")
}

// Short writes a path under the home folder with "~".
func (u UserFolders) Short(path string) string {
	if rel, ok := disk.Rel(u.Home, path); ok && rel != "" {
		return "~/" + rel
	}
	return path
}
