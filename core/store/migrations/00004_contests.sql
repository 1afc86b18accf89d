-- +goose Up
CREATE TABLE contests (
  id TEXT PRIMARY KEY NOT NULL
);
