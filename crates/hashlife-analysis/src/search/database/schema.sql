-- Versions 2 and 3. The one row of settings is JSON. A soup's id is its seed followed by its number.
CREATE TABLE settings (json TEXT NOT NULL);
-- The soups from `start` up to but not including `stop`. Ranges of one seed never overlap.
-- `census` is JSON, apgcode to count, so that a merge can take some ranges and leave others.
CREATE TABLE ranges (
    seed TEXT NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL, census TEXT NOT NULL,
    PRIMARY KEY (seed, start)
);
-- The sum over all ranges.
CREATE TABLE census (apgcode TEXT NOT NULL PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE samples (
    apgcode TEXT NOT NULL, seed TEXT NOT NULL, soup INTEGER NOT NULL,
    PRIMARY KEY (apgcode, seed, soup)
) WITHOUT ROWID;
CREATE TABLE longest (
    seed TEXT NOT NULL, soup INTEGER NOT NULL, lifespan INTEGER NOT NULL,
    PRIMARY KEY (seed, soup)
) WITHOUT ROWID;

-- Version 1 has only the tables above, and random soups need no others.

-- Each supplied soup that is a sample or among the longest-lived. A collision's cost is 2^32 for each ingredient and
-- 1 for each object that it leaves.
CREATE TABLE patterns (
    seed TEXT NOT NULL, soup INTEGER NOT NULL, cost INTEGER NOT NULL, rle TEXT NOT NULL,
    PRIMARY KEY (seed, soup)
);
-- For each range of supplied soups, a hash that tells whether a search that goes on is given the same.
CREATE TABLE digests (
    seed TEXT NOT NULL, start INTEGER NOT NULL, digest INTEGER NOT NULL,
    PRIMARY KEY (seed, start)
) WITHOUT ROWID;
-- Among many rules, the smallest object of each period and displacement.
CREATE TABLE motions (
    period INTEGER NOT NULL, dx INTEGER NOT NULL, dy INTEGER NOT NULL, population INTEGER NOT NULL,
    seed TEXT NOT NULL, soup INTEGER NOT NULL, apgcode TEXT NOT NULL, rule TEXT NOT NULL,
    PRIMARY KEY (period, dx, dy)
) WITHOUT ROWID;
