-- The peak rate of each kind of arithmetic that the run used.
WITH used AS (
    SELECT sum(fp16_flops) AS fp16, sum(fp32_flops) AS fp32, sum(fp64_flops) AS fp64, sum(tensor_flops) AS tensor
    FROM ({launches})
), widths(name, multiply_adds) AS (
    SELECT 'Tensor', tensor_width FROM ({machine}), used WHERE tensor
    UNION ALL SELECT 'FP16', 2 * fp16_width FROM ({machine}), used WHERE fp16
    UNION ALL SELECT 'FP32', coalesce(fp32_width, warp_lanes * schedulers_per_sm) FROM ({machine}), used WHERE fp32
    UNION ALL SELECT 'FP64', fp64_width FROM ({machine}), used WHERE fp64
)
SELECT name, 2e6 * multiply_adds * sms * clock_mhz AS flops_per_s FROM widths, runs WHERE run_id = :run;
