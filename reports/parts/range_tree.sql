-- The run's ranges, and one of no path for the launches outside them. By `place`, each comes before those within it.
WITH RECURSIVE ranges AS MATERIALIZED (
    SELECT *, substr(path, 1, max(0, length(path) - length(name) - 1)) AS parent FROM range_summary WHERE run_id = :run
), tree(path, depth, place) AS (
    SELECT '', 0, ''
    UNION ALL
    SELECT r.path, r.depth, printf('%s%08x', place, first_kernel_id) FROM tree t JOIN ranges r ON (parent, r.depth) = (t.path, t.depth + 1)
)
SELECT place, path, name, depth, launches, seconds, energy_j, own_seconds, own_energy_j FROM tree JOIN ranges USING (path, depth)
UNION ALL
SELECT 'z', NULL, '(no range)', 1, count(*), sum(seconds), sum(energy_j), sum(seconds), sum(energy_j) FROM kernels
WHERE run_id = :run AND kernel_id NOT IN (SELECT kernel_id FROM kernel_ranges WHERE run_id = :run) HAVING count(*)
