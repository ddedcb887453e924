! Every call of the Fortran module; test_examples.py builds and runs this.
program checks
  use, intrinsic :: iso_c_binding
  use sigmakin
  implicit none
  integer, parameter :: nevt = 6
  type(sk_plan) :: plan
  type(sk_error) :: error
  type(sk_job) :: job
  double precision, target :: p(0:3, 4, nevt), again(nevt)
  double precision :: weights(nevt), values(nevt), answer
  double precision, allocatable :: helicities(:, :), flows(:, :)
  integer, allocatable :: nhel(:, :), icolup(:, :, :)
  character(40) :: process = "u d~ > e+ ve"

  call check(verify(sk_version(), "0123456789.") == 0 .and. len(sk_version()) >= 5, "version")
  call sk_evaluate(plan, p, values, error)
  call expect(SK_ERROR_ARGUMENT, "has not been created")
  call sk_plan_create(plan, "g g > t x", error)
  call expect(SK_ERROR_PROCESS, "x")
  call sk_plan_create(plan, process, error, [character(20) :: "", "backend=abacus"])
  call expect(SK_ERROR_ARGUMENT, "'abacus'")

  call sk_plan_create(plan, process, error, [character(20) :: "backend=ref", "", "MZ=90"])
  call expect(SK_OK, "")
  call sk_rambo(plan, 100d0, 1_c_int64_t, 0_c_int64_t, p, weights, error)
  call expect(SK_OK, "")
  call check(all(abs(weights - acos(0d0)) < 1d-14), "the weight of two massless legs is pi / 2")
  call sk_check_momenta(plan, p(:, :, 2), error)
  call expect(SK_OK, "")
  call sk_check_momenta(plan, p(:, :, 2) + 1, error)
  call expect(SK_ERROR_KINEMATICS, "")
  p(:, :, 2) = real(p(:, :, 2))
  call sk_put_on_shell(plan, p(:, :, 2), error)
  call expect(SK_OK, "")
  call check(abs(p(0, 3, 2) - norm2(p(1:3, 3, 2))) < 1d-12, "a rounded leg gets back on shell")

  call sk_plan_helicities(plan, nhel, error)
  call sk_plan_colour_flows(plan, icolup, error)
  call check(all(pack(icolup, .true.) == [501, 0, 0, 501, 0, 0, 0, 0]), "the colour tags")
  allocate (helicities(size(nhel, 2), nevt), flows(size(icolup, 3), nevt))
  call sk_evaluate(plan, p, values, error, helicities=helicities, colour_flows=flows)
  call expect(SK_OK, "")
  call check(all(nhel(:, maxloc(helicities(:, 3), 1)) == [-1, 1, 1, -1]), "left-handed currents")
  call check(agree(maxval(helicities, 1), values) .and. all(abs(flows - 1) < 1d-14), "the sums")

  again = 0
  call sk_evaluate(plan, p(:, :, ::2), again(::2), error)
  call check(agree(again(::2), values(::2)) .and. all(again(2::2) <= 0), "array sections")
  call sk_evaluate(plan, p(:, :, 1:0), again(1:0), error)
  call expect(SK_OK, "")
  job = sk_job(events=nevt, momenta=c_loc(p), values=c_loc(again))
  call sk_evaluate_job(plan, job, error)
  call check(agree(again, values), "a job")
  call sk_evaluate(plan, p(:, 1:3, :), values, error)
  call expect(SK_ERROR_ARGUMENT, "p must have the shape (4, 4, 6), not (4, 3, 6)")
  call sk_evaluate(plan, p, values, error, helicities=flows)
  call expect(SK_ERROR_ARGUMENT, "helicities must have the shape (16, 6)")
  call sk_plan_destroy(plan)

  call sk_plan_create(plan, "g g > t t~", error, ["backend=ref"])
  call sk_plan_set_parameter(plan, "MT  ", 170d0, error)
  call check(agree([sk_plan_mass(plan, 3)], [170d0]), "a new mass")
  call sk_plan_set_card(plan, "tests/reference/cards/default.dat ", error)
  call expect(SK_OK, "")
  call check(agree([sk_plan_mass(plan, 3)], [173d0]), "the card's mass")
  call check(sk_plan_warning(plan, 1) == "", "no warning")
  call sk_plan_set_card(plan, "absent.dat", error)
  call expect(SK_ERROR_IO, "absent.dat")
  call sk_rambo(plan, 1500d0, 1_c_int64_t, 0_c_int64_t, p, weights, error)
  call sk_evaluate(plan, p, values, error)
  call sk_evaluate(plan, p(:, :, 4), answer, error, alpha_s=2*0.118d0)
  call check(agree([answer], [4*values(4)]), "one event with its alpha_s")
  call sk_plan_destroy(plan)

  call check(sk_plan_page_events(plan) == 0, "no page without a plan")
  call sk_plan_create(plan, "g g > t t~", error, ["backend=cpu"])
  call check_aosoa(sk_plan_page_events(plan))
  call sk_plan_destroy(plan)
  print '(a)', "passed"

contains

  subroutine check_aosoa(page)
    integer, intent(in) :: page
    double precision, target :: room(16*(nevt + page) + 8)
    double precision, pointer :: paged(:, :, :, :)
    integer :: first, event
    call check(page >= 2, "a page of SIMD lanes")
    room = 0
    first = 1 + int(modulo(-transfer(c_loc(room), 0_c_intptr_t), 64_c_intptr_t))/8
    paged(1:page, 0:3, 1:4, 1:(nevt + page - 1)/page) => room(first:)
    do event = 0, nevt - 1
      paged(mod(event, page) + 1, :, :, event/page + 1) = p(:, :, event + 1)
    end do
    again = 0
    job = sk_job(events=nevt, layout=SK_AOSOA, momenta=c_loc(room(first)), values=c_loc(again))
    call sk_evaluate_job(plan, job, error)
    call expect(SK_OK, "")
    call check(agree(again, values), "an AOSOA job")
  end subroutine

  logical function agree(found, expected)
    double precision, intent(in) :: found(:), expected(:)
    agree = all(abs(found - expected) < 1d-12*expected)
  end function

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) print '(2a)', "failed: ", what
  end subroutine

  subroutine expect(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call check(error%status == status .and. index(error%message, words) > 0, &
               "'"//words//"' against '"//error%message//"'")
  end subroutine

end program
