-- The groups of components. Group N is the timeline's column groupN_j.
SELECT group_id, group_name FROM component_groups WHERE run_id = :run ORDER BY group_id;
