-- Whether the mean of a group's time ratios differs from 1 by no more than its mean spread; NULL if none was measured.
(100 * abs(exp(avg(ln(time_ratio))) - 1) <= avg(spread))
