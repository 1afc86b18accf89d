package changes

import (
	"context"
	"path/filepath"
	"slices"

	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/wire"
)

// editors lists the owner's choice, then the others that are installed.
func (c *Changes) editors(ctx context.Context) (found []platform.Editor, env []string, err error) {
	if env, err = c.Engine.Environ(ctx); err != nil {
		return nil, nil, err
	}
	current, _ := c.Engine.Settings()
	found = platform.Editors(env)
	if current.Editor == "" {
		return found, env, nil
	}
	chosen := platform.CustomEditor(current.Editor, current.EditorCommand)
	if at := slices.IndexFunc(found, func(e platform.Editor) bool { return e.Name == current.Editor }); at >= 0 {
		chosen = found[at]
		found = slices.Delete(found, at, at+1)
	}
	return slices.Insert(found, 0, chosen), env, nil
}

// Editors lists the editors, the one that opens by default first.
func (c *Changes) Editors(ctx context.Context) ([]wire.Editor, error) {
	found, _, err := c.editors(ctx)
	editors := make([]wire.Editor, len(found))
	for i, editor := range found {
		editors[i] = wire.Editor{Name: editor.Name, Label: editor.Label}
	}
	return editors, err
}

// OpenEditor opens a folder, or a file in it.
func (c *Changes) OpenEditor(ctx context.Context, in wire.EditorTarget) (none wire.Editor, err error) {
	path, err := c.locate(ctx, in)
	if err != nil {
		return none, err
	}
	found, env, err := c.editors(ctx)
	if err != nil {
		return none, err
	}
	at := slices.IndexFunc(found, func(e platform.Editor) bool { return in.Editor == "" || e.Name == in.Editor })
	if at < 0 {
		return none, wire.Errorf(wire.NotFound, "no such editor was found; see `osmia edit --list`, or set editor to a command in the settings")
	}
	if err := found[at].Open(env, path, in.Line); err != nil {
		return none, wire.Errorf(wire.Conflict, "%s did not open (%v); choose another editor in the settings", found[at].Label, err)
	}
	return wire.Editor{Name: found[at].Name, Label: found[at].Label}, nil
}

func (c *Changes) locate(ctx context.Context, in wire.EditorTarget) (string, error) {
	k, err := c.open(ctx, in.FolderRef)
	// A folder outside any repository opens too.
	if !platform.Exists(k.folder) {
		return "", err
	}
	if in.Path == "" {
		return k.folder, nil
	}
	path, err := git.Unspell(in.Path)
	if err != nil {
		return "", err
	}
	if path = filepath.Join(k.rootOf(in.Scope), path); !platform.Exists(path) {
		return "", wire.Errorf(wire.NotFound, "%.300s is not on disk; open the folder instead", in.Path)
	}
	return path, nil
}
