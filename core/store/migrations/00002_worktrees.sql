-- +goose Up
CREATE TABLE worktrees (
  id TEXT PRIMARY KEY NOT NULL
);
