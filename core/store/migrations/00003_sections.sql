-- +goose Up
CREATE TABLE sections (
  id   TEXT PRIMARY KEY NOT NULL,
  name TEXT NOT NULL
);
