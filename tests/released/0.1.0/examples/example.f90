! |M|^2 of g g > t t~ for two events, each with its own alpha_s.
program example
  use, intrinsic :: iso_fortran_env, only: error_unit
  use sigmakin
  implicit none
  type(sk_plan) :: plan
  type(sk_error) :: error
  double precision :: p(0:3, 4, 2), values(2)

  p = reshape([295, 0, 0, 295, 295, 0, 0, -295, 295, 150, 0, 186, 295, -150, 0, -186, &
               295, 0, 0, 295, 295, 0, 0, -295, 295, 0, 210, 114, 295, 0, -210, -114], shape(p))

  call sk_plan_create(plan, "g g > t t~", error, [character(16) :: "backend=cpu", "WT=0"])
  if (error%status == SK_OK) call sk_evaluate(plan, p, values, error, alpha_s=[0.118d0, 0.1d0])
  call sk_plan_destroy(plan)
  if (error%status /= SK_OK) then
    write (error_unit, '(a)') error%message
    stop 1
  end if
  print '(f8.6)', values
end program
