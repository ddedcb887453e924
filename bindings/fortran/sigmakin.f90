! sigmakin for Fortran 2008. Compile this file with your program, and link with -lsigmakin.
!
! Momenta are p(0:3, npar, nevt) in GeV, incoming legs first. A call that can fail sets `error`,
! and never stops the program. sigmakin.h has the rules for threads.
module sigmakin
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: sk_plan_create, sk_plan_destroy, sk_plan_legs, sk_plan_mass, sk_plan_set_parameter
  public :: sk_plan_set_card, sk_plan_warning, sk_plan_helicities, sk_plan_colour_flows
  public :: sk_check_momenta, sk_evaluate, sk_evaluate_job, sk_rambo, sk_version
  public :: sk_plan_page_events, sk_put_on_shell

  integer, parameter, public :: SK_OK = 0, SK_ERROR_ARGUMENT = 1, SK_ERROR_PROCESS = 2, &
    SK_ERROR_KINEMATICS = 3, SK_ERROR_LIMIT = 4, SK_ERROR_MEMORY = 5, SK_ERROR_NO_DEVICE = 6, &
    SK_ERROR_COMPILER = 7, SK_ERROR_DEVICE = 8, SK_ERROR_IO = 9, SK_ERROR_STOPPED = 10
  integer(c_int), parameter, public :: SK_HOST = 0, SK_DEVICE = 1, SK_PLAIN = 0, SK_AOSOA = 1

  integer, parameter :: message_bytes = 2048

  type, public :: sk_plan
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: sk_error
    integer :: status = SK_OK
    character(:), allocatable :: message
  end type

  ! As in sigmakin.h, for device memory, streams and AOSOA. sk_evaluate_job sets the size.
  type, bind(c), public :: sk_job
    integer(c_size_t) :: size = 0, events = 0
    integer(c_int) :: place = SK_HOST, layout = SK_PLAIN
    type(c_ptr) :: momenta = c_null_ptr, alpha_s = c_null_ptr, values = c_null_ptr
    type(c_ptr) :: helicities = c_null_ptr, colour_flows = c_null_ptr, stream = c_null_ptr
    integer(c_int) :: check = 0, wait = 0
  end type

  ! The start of sk_plan_info.
  type, bind(c) :: plan_info
    type(c_ptr) :: names(8)
    integer(c_int) :: legs, incoming, helicities, nonzero_helicities, colour_structures
    integer(c_int64_t) :: operations
    integer(c_size_t) :: workspace_bytes
    integer(c_int) :: page_events
  end type

  interface sk_evaluate
    module procedure evaluate_one, evaluate_many
  end interface

  interface
    integer(c_int) function c_create(process, options, plan, text) bind(c, name="sk_plan_create")
      import
      character(kind=c_char) :: process(*), text(*)
      type(c_ptr) :: options(*), plan
    end function
    subroutine c_destroy(plan) bind(c, name="sk_plan_destroy")
      import
      type(c_ptr), value :: plan
    end subroutine
    type(c_ptr) function c_describe(plan) bind(c, name="sk_plan_describe")
      import
      type(c_ptr), value :: plan
    end function
    real(c_double) function c_mass(plan, leg) bind(c, name="sk_plan_mass")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: leg
    end function
    integer(c_int) function c_set(plan, name, number, text) bind(c, name="sk_plan_set_parameter")
      import
      type(c_ptr), value :: plan
      character(kind=c_char) :: name(*), text(*)
      real(c_double), value :: number
    end function
    integer(c_int) function c_card_read(path, card, text) bind(c, name="sk_card_read")
      import
      character(kind=c_char) :: path(*), text(*)
      type(c_ptr) :: card
    end function
    subroutine c_card_destroy(card) bind(c, name="sk_card_destroy")
      import
      type(c_ptr), value :: card
    end subroutine
    integer(c_int) function c_set_card(plan, card, text) bind(c, name="sk_plan_set_card")
      import
      type(c_ptr), value :: plan, card
      character(kind=c_char) :: text(*)
    end function
    type(c_ptr) function c_warning(plan, position) bind(c, name="sk_plan_warning")
      import
      type(c_ptr), value :: plan
      integer(c_int), value :: position
    end function
    integer(c_int) function c_helicities(plan, n, list, text) bind(c, name="sk_plan_helicities")
      import
      type(c_ptr), value :: plan
      integer(c_int) :: n
      type(c_ptr) :: list
      character(kind=c_char) :: text(*)
    end function
    integer(c_int) function c_flows(plan, n, list, text) bind(c, name="sk_plan_colour_flows")
      import
      type(c_ptr), value :: plan
      integer(c_int) :: n
      type(c_ptr) :: list
      character(kind=c_char) :: text(*)
    end function
    integer(c_int) function c_check(plan, p, text) bind(c, name="sk_check_momenta")
      import
      type(c_ptr), value :: plan
      real(c_double), intent(in) :: p(*)
      character(kind=c_char) :: text(*)
    end function
    integer(c_int) function c_put_on_shell(plan, p, text) bind(c, name="sk_put_on_shell")
      import
      type(c_ptr), value :: plan
      real(c_double), intent(inout) :: p(*)
      character(kind=c_char) :: text(*)
    end function
    integer(c_int) function c_evaluate(plan, job, text) bind(c, name="sk_evaluate_job")
      import
      type(c_ptr), value :: plan
      type(sk_job) :: job
      character(kind=c_char) :: text(*)
    end function
    integer(c_int) function c_rambo(plan, sqrts, seed, first, events, p, weights, text) &
      bind(c, name="sk_rambo")
      import
      type(c_ptr), value :: plan
      real(c_double), value :: sqrts
      integer(c_int64_t), value :: seed, first
      integer(c_size_t), value :: events
      real(c_double) :: p(*), weights(*)
      character(kind=c_char) :: text(*)
    end function
    type(c_ptr) function c_version() bind(c, name="sk_version")
      import
    end function
    integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! ---- Strings and errors

  subroutine copy_string(address, string)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: string
    character(kind=c_char), pointer :: letters(:)
    string = ""
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [c_strlen(address)])
    string = repeat(" ", size(letters))
    string = transfer(letters, string)
  end subroutine

  subroutine report(error, status, text)
    type(sk_error), intent(out) :: error
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: text
    error%status = status
    error%message = ""
    if (status /= SK_OK) error%message = text(:index(text, c_null_char) - 1)
  end subroutine

  ! Unless there is an error already, makes one if an array has the wrong shape.
  subroutine check_shape(error, name, actual, expected)
    type(sk_error), intent(inout) :: error
    character(*), intent(in) :: name
    integer, intent(in) :: actual(:), expected(:)
    character(48) :: found, wanted
    if (error%status /= SK_OK .or. all(actual == expected)) return
    write (found, '(*(i0, :, ", "))') actual
    write (wanted, '(*(i0, :, ", "))') expected
    error%status = SK_ERROR_ARGUMENT
    error%message = name//" must have the shape ("//trim(wanted)//"), not ("//trim(found)//")"
  end subroutine

  subroutine check_plan(error, plan)
    type(sk_error), intent(out) :: error
    type(sk_plan), intent(in) :: plan
    call report(error, merge(SK_OK, SK_ERROR_ARGUMENT, c_associated(plan%handle)), &
                "the plan has not been created"//c_null_char)
  end subroutine

  function sk_version() result(version)
    character(:), allocatable :: version
    call copy_string(c_version(), version)
  end function

  ! ---- Plans

  ! `options` are "name=value", such as [character(32) :: "backend=cuda", "card=param_card.dat"].
  ! Blank ones are skipped.
  subroutine sk_plan_create(plan, process, error, options)
    type(sk_plan), intent(out) :: plan
    character(*), intent(in) :: process
    type(sk_error), intent(out) :: error
    character(*), intent(in), optional :: options(:)
    if (present(options)) then
      call create(plan, process, error, options)
    else
      call create(plan, process, error, [" "])
    end if
  end subroutine

  subroutine create(plan, process, error, options)
    type(sk_plan), intent(out) :: plan
    character(*), intent(in) :: process, options(:)
    type(sk_error), intent(out) :: error
    character(kind=c_char), target :: words(len(options) + 1, size(options))
    type(c_ptr) :: list(size(options) + 1)
    character(message_bytes) :: text
    integer :: k, used
    list = c_null_ptr
    used = 0
    do k = 1, size(options)
      if (options(k) == "") cycle
      used = used + 1
      words(:len_trim(options(k)) + 1, used) = transfer(trim(options(k))//c_null_char, ["x"])
      list(used) = c_loc(words(1, used))
    end do
    call report(error, c_create(trim(process)//c_null_char, list, plan%handle, text), text)
  end subroutine

  subroutine sk_plan_destroy(plan)
    type(sk_plan), intent(inout) :: plan
    call c_destroy(plan%handle)
    plan%handle = c_null_ptr
  end subroutine

  ! 0 for a plan that has not been created.
  integer function sk_plan_legs(plan)
    type(sk_plan), intent(in) :: plan
    type(plan_info), pointer :: info
    sk_plan_legs = 0
    if (.not. c_associated(plan%handle)) return
    call c_f_pointer(c_describe(plan%handle), info)
    sk_plan_legs = info%legs
  end function

  ! AOSOA momenta are p(page_events, 0:3, npar, npages). 0 for a plan that has not been created.
  integer function sk_plan_page_events(plan)
    type(sk_plan), intent(in) :: plan
    type(plan_info), pointer :: info
    sk_plan_page_events = 0
    if (.not. c_associated(plan%handle)) return
    call c_f_pointer(c_describe(plan%handle), info)
    sk_plan_page_events = info%page_events
  end function

  ! In GeV, for 1 <= leg <= npar.
  real(c_double) function sk_plan_mass(plan, leg)
    type(sk_plan), intent(in) :: plan
    integer, intent(in) :: leg
    sk_plan_mass = c_mass(plan%handle, leg - 1)
  end function

  subroutine sk_plan_set_parameter(plan, name, number, error)
    type(sk_plan), intent(in) :: plan
    character(*), intent(in) :: name
    real(c_double), intent(in) :: number
    type(sk_error), intent(out) :: error
    character(message_bytes) :: text
    call report(error, c_set(plan%handle, trim(name)//c_null_char, number, text), text)
  end subroutine

  subroutine sk_plan_set_card(plan, path, error)
    type(sk_plan), intent(in) :: plan
    character(*), intent(in) :: path
    type(sk_error), intent(out) :: error
    character(message_bytes) :: text
    type(c_ptr) :: card
    call report(error, c_card_read(trim(path)//c_null_char, card, text), text)
    if (error%status /= SK_OK) return
    call report(error, c_set_card(plan%handle, card, text), text)
    call c_card_destroy(card)
  end subroutine

  ! The card's warnings, from position 1; empty past the last.
  function sk_plan_warning(plan, position) result(warning)
    type(sk_plan), intent(in) :: plan
    integer, intent(in) :: position
    character(:), allocatable :: warning
    call copy_string(c_warning(plan%handle, position - 1), warning)
  end function

  ! nhel(npar, ncomb), with a fermion's helicity as -1 or 1.
  subroutine sk_plan_helicities(plan, nhel, error)
    type(sk_plan), intent(in) :: plan
    integer, allocatable, intent(out) :: nhel(:, :)
    type(sk_error), intent(out) :: error
    character(message_bytes) :: text
    integer(c_int), pointer :: labels(:, :)
    integer(c_int) :: n
    type(c_ptr) :: list
    call report(error, c_helicities(plan%handle, n, list, text), text)
    if (error%status /= SK_OK) return
    call c_f_pointer(list, labels, [sk_plan_legs(plan), n])
    nhel = labels
  end subroutine

  ! icolup(2, npar, nflow), with the tags of Les Houches files.
  subroutine sk_plan_colour_flows(plan, icolup, error)
    type(sk_plan), intent(in) :: plan
    integer, allocatable, intent(out) :: icolup(:, :, :)
    type(sk_error), intent(out) :: error
    character(message_bytes) :: text
    integer(c_int), pointer :: labels(:, :, :)
    integer(c_int) :: n
    type(c_ptr) :: list
    call report(error, c_flows(plan%handle, n, list, text), text)
    if (error%status /= SK_OK) return
    call c_f_pointer(list, labels, [2, sk_plan_legs(plan), n])
    icolup = labels
  end subroutine

  ! ---- Events

  subroutine sk_check_momenta(plan, p, error)
    type(sk_plan), intent(in) :: plan
    real(c_double), intent(in) :: p(0:, :)
    type(sk_error), intent(out) :: error
    character(message_bytes) :: text
    call check_plan(error, plan)
    call check_shape(error, "p", shape(p), [4, sk_plan_legs(plan)])
    if (error%status == SK_OK) call report(error, c_check(plan%handle, p, text), text)
  end subroutine

  ! Removes the rounding from an event that was printed, which can spoil |M|^2.
  subroutine sk_put_on_shell(plan, p, error)
    type(sk_plan), intent(in) :: plan
    real(c_double), intent(inout) :: p(0:, :)
    type(sk_error), intent(out) :: error
    character(message_bytes) :: text
    call check_plan(error, plan)
    call check_shape(error, "p", shape(p), [4, sk_plan_legs(plan)])
    if (error%status == SK_OK) call report(error, c_put_on_shell(plan%handle, p, text), text)
  end subroutine

  ! Events first_event, first_event + 1, ... of `seed`; the first of all is event 0. With n outgoing
  ! legs, a weight times (2 pi)**(4 - 3 n) is the Lorentz-invariant phase space.
  subroutine sk_rambo(plan, sqrts, seed, first_event, p, weights, error)
    type(sk_plan), intent(in) :: plan
    real(c_double), intent(in) :: sqrts
    integer(c_int64_t), intent(in) :: seed, first_event
    real(c_double), intent(out) :: p(0:, :, :), weights(:)
    type(sk_error), intent(out) :: error
    character(message_bytes) :: text
    call check_plan(error, plan)
    call check_shape(error, "p", shape(p), [4, sk_plan_legs(plan), size(p, 3)])
    call check_shape(error, "weights", shape(weights), [size(p, 3)])
    if (error%status /= SK_OK) return
    call report(error, c_rambo(plan%handle, sqrts, seed, first_event, size(p, 3, c_size_t), p, &
                               weights, text), text)
  end subroutine

  subroutine sk_evaluate_job(plan, job, error)
    type(sk_plan), intent(in) :: plan
    type(sk_job), intent(inout) :: job
    type(sk_error), intent(out) :: error
    character(message_bytes) :: text
    job%size = c_sizeof(job)
    call report(error, c_evaluate(plan%handle, job, text), text)
  end subroutine

  ! values(nevt) and, on request, helicities(ncomb, nevt) and colour_flows(nflow, nevt).
  subroutine evaluate_many(plan, p, values, error, alpha_s, helicities, colour_flows)
    type(sk_plan), intent(in) :: plan
    real(c_double), intent(in), contiguous, target :: p(0:, :, :)
    real(c_double), intent(out), contiguous, target :: values(:)
    type(sk_error), intent(out) :: error
    real(c_double), intent(in), contiguous, target, optional :: alpha_s(:)
    real(c_double), intent(out), contiguous, target, optional :: helicities(:, :)
    real(c_double), intent(out), contiguous, target, optional :: colour_flows(:, :)
    character(message_bytes) :: text
    type(sk_job) :: job
    type(c_ptr) :: list
    integer(c_int) :: n
    integer :: nevt
    nevt = size(p, 3)
    n = 0
    call check_plan(error, plan)
    call check_shape(error, "p", shape(p), [4, sk_plan_legs(plan), nevt])
    call check_shape(error, "values", shape(values), [nevt])
    if (present(alpha_s)) call check_shape(error, "alpha_s", shape(alpha_s), [nevt])
    if (present(helicities) .and. error%status == SK_OK) then
      call report(error, c_helicities(plan%handle, n, list, text), text)
      call check_shape(error, "helicities", shape(helicities), [n, nevt])
    end if
    if (present(colour_flows) .and. error%status == SK_OK) then
      call report(error, c_flows(plan%handle, n, list, text), text)
      call check_shape(error, "colour_flows", shape(colour_flows), [n, nevt])
    end if
    if (error%status /= SK_OK .or. nevt == 0) return

    job%events = nevt
    job%momenta = c_loc(p)
    job%values = c_loc(values)
    if (present(alpha_s)) job%alpha_s = c_loc(alpha_s)
    if (present(helicities)) job%helicities = c_loc(helicities)
    if (present(colour_flows)) job%colour_flows = c_loc(colour_flows)
    call sk_evaluate_job(plan, job, error)
  end subroutine

  ! One event, as MadGraph's SMATRIX takes it.
  subroutine evaluate_one(plan, p, answer, error, alpha_s)
    type(sk_plan), intent(in) :: plan
    real(c_double), intent(in) :: p(0:, :)
    real(c_double), intent(out) :: answer
    type(sk_error), intent(out) :: error
    real(c_double), intent(in), optional :: alpha_s
    real(c_double) :: values(1)
    values = 0
    if (present(alpha_s)) then
      call evaluate_many(plan, reshape(p, [shape(p), 1]), values, error, [alpha_s])
    else
      call evaluate_many(plan, reshape(p, [shape(p), 1]), values, error)
    end if
    answer = values(1)
  end subroutine

end module
