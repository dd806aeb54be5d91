-- Each kernel's launches together.
{pair_launches};
SELECT name, (SELECT short_name FROM short_names s WHERE s.name = p.name) AS short_name, count(*) AS launches,
       sum(before_s) AS before_s, sum(after_s) AS after_s, sum(before_j) AS before_j, sum(after_j) AS after_j
FROM ({pair_figures}) p GROUP BY name;
