package hub

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/wire"
)

const (
	// Trunk is every repository's default branch.
	Trunk = "main"
	// Gone is the text that removes a file.
	Gone = "\x00gone"
)

// Repo is a repository.
type Repo struct {
	Name wire.RepoName

	hub    *Hub
	id     int64
	parent *Repo
	hidden bool
	pulls  []*Pull
	checks []*check
}

// Repo makes owner/name with one commit. Files are given as a path and its text in turn.
func (h *Hub) Repo(name string, files ...string) *Repo {
	defer h.enter()()
	r := h.addRepo(name)
	r.git("", "init", "--quiet", "--bare", "--template=", "--initial-branch="+Trunk)
	r.commit(Trunk, files)
	return r
}

func (h *Hub) addRepo(fullName string) *Repo {
	owner, name, _ := strings.Cut(fullName, "/")
	r := &Repo{Name: wire.RepoName{Host: h.Host, Owner: owner, Name: name}, hub: h, id: h.next()}
	must(os.MkdirAll(r.Dir(), 0o700))
	h.repos = append(h.repos, r)
	return r
}

func (h *Hub) repo(fullName string) *Repo {
	return first(h.repos, func(r *Repo) bool { return !r.hidden && strings.EqualFold(r.Name.String(), fullName) })
}

// Dir is the bare repository.
func (r *Repo) Dir() string { return filepath.Join(r.hub.root, "git", r.Name.String()+".git") }

func (r *Repo) try(input string, args ...string) (string, error) {
	repo, err := r.hub.Git().At(context.Background(), r.Dir())
	must(err)
	identity := []string{"-c", "user.name=" + Viewer, "-c", "user.email=owner@example.com"}
	output, err := repo.Feed(context.Background(), strings.NewReader(input), append(identity, args...)...)
	return string(output), err
}

func (r *Repo) git(input string, args ...string) string {
	output, err := r.try(input, args...)
	must(err)
	return output
}

// resolve is empty for a name that is no commit.
func (r *Repo) resolve(name string) string {
	id, _ := r.try("", "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	return strings.TrimSpace(id)
}

// Commit adds a commit to a branch, which starts from the trunk if it is new, and returns its id.
func (r *Repo) Commit(branch string, files ...string) string {
	defer r.hub.enter()()
	return r.commit(branch, files)
}

func (r *Repo) commit(branch string, files []string) string {
	var stream strings.Builder
	message := "Change nothing"
	if len(files) > 0 {
		message = "Change " + filepath.Base(files[0])
	}
	fmt.Fprintf(&stream, "commit refs/heads/%s\nmark :1\ncommitter %s <test@example.com> %d +0000\ndata %d\n%s\n", branch, r.Name.Owner, now().Unix(), len(message), message)
	if parent := cmp.Or(r.resolve("refs/heads/"+branch), r.resolve(Trunk)); parent != "" {
		fmt.Fprintf(&stream, "from %s\n", parent)
	}
	for file := range slices.Chunk(files, 2) {
		if file[1] == Gone {
			fmt.Fprintf(&stream, "D %q\n", file[0])
		} else {
			fmt.Fprintf(&stream, "M 100644 inline %q\ndata %d\n%s\n", file[0], len(file[1]), file[1])
		}
	}
	id := r.git(stream.String()+"\nget-mark :1\n", "fast-import", "--quiet")
	r.pushed()
	return strings.TrimSpace(id)
}

// pushed brings the open pull requests from or to the repository up to date.
func (r *Repo) pushed() {
	for _, p := range cmp.Or(r.parent, r).pulls {
		if p.state == wire.PullOpen && (p.repo == r || p.source == r) {
			p.follow()
		}
	}
}

// Fork copies the repository to another owner. A pull request opened there goes to this one.
func (r *Repo) Fork(owner string) *Repo {
	defer r.hub.enter()()
	fork := r.hub.addRepo(owner + "/" + r.Name.Name)
	fork.parent = r
	fork.git("", "clone", "--quiet", "--bare", "--template=", r.Dir(), ".")
	return fork
}

// Delete makes the repository answer 404, as one that is deleted or private does.
func (r *Repo) Delete() {
	defer r.hub.enter()()
	r.hidden = true
}

// Clone checks the repository out in dir, with the hub as its origin.
func (r *Repo) Clone(dir string) {
	defer r.hub.enter()()
	r.git("", "clone", "--quiet", r.Dir(), dir)
	r.git("", "-C", dir, "remote", "set-url", "origin", r.Name.URL()+".git")
}

// serveGit speaks smart HTTP through git's own server.
func (h *Hub) serveGit(w http.ResponseWriter, request *http.Request, name string) int {
	if _, password, _ := request.BasicAuth(); password != Token {
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		w.WriteHeader(http.StatusUnauthorized)
		return http.StatusUnauthorized
	}
	// The lock keeps a request that follows a push from coming before the pull requests have moved.
	defer h.enter()()
	r := h.repo(name)
	program, err := exec.LookPath("git")
	if r == nil || err != nil {
		http.NotFound(w, request)
		return http.StatusNotFound
	}
	env := append(h.Env(), "GIT_PROJECT_ROOT="+filepath.Join(h.root, "git"), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER="+Viewer)
	// Git reads a body of unknown length to its end, which the CGI handler would refuse.
	request.TransferEncoding = nil
	(&cgi.Handler{Path: program, Args: []string{"-c", "uploadpack.allowAnySHA1InWant=true", "http-backend"}, Env: env, Stderr: io.Discard}).ServeHTTP(w, request)
	if strings.HasSuffix(request.URL.Path, "/git-receive-pack") {
		r.pushed()
	}
	return http.StatusOK
}
