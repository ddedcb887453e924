C     Runs one process of MadGraph's standalone output, in that process's folder.
C       driver masses           the mass of each leg
C       driver values           |M|^2 for each event on standard input
C       driver helicities N     the same for each of the first N helicity combinations
C       driver rate SECONDS     events for each second of CPU time, over those events
      program driver
      implicit none
      include 'nexternal.inc'
      include 'coupl.inc'
      double precision zero
      parameter (zero = 0d0)
C     MadGraph tries every helicity in its first 20 calls, and then skips those that vanish.
      integer most, warm_up
      parameter (most = 1024, warm_up = 20)
      double precision pmass(nexternal), p(0:3, nexternal, most)
      double precision value, seconds, start, now
      integer events, calls, k, status, combination, combinations
      character*32 mode, word

      call setparamlog(.false.)
      call setpara('../../Cards/param_card.dat')
      call get_command_argument(1, mode)
      if (mode .eq. 'masses') then
        include 'pmass.inc'
        write (*, '(es26.17e3)') pmass
        stop
      end if

      do events = 0, most - 1
        read (*, *, iostat=status) p(:, :, events + 1)
        if (status .ne. 0) exit
      end do
      if (mode .eq. 'values') then
        do k = 1, events
          call smatrix(p(0, 1, k), value)
          write (*, '(es26.17e3)') value
        end do
        stop
      end if

      call get_command_argument(2, word)
      if (mode .eq. 'helicities') then
        read (word, *) combinations
        do k = 1, events
          do combination = 1, combinations
            call smatrixhel(p(0, 1, k), combination, value)
            write (*, '(es26.17e3)') value
          end do
        end do
        stop
      end if

      read (word, *) seconds
      do k = 1, warm_up
        call smatrix(p(0, 1, 1 + mod(k, events)), value)
      end do
      calls = 0
      call cpu_time(start)
      now = start
      do while (now - start .lt. seconds)
        do k = 1, events
          call smatrix(p(0, 1, k), value)
        end do
        calls = calls + events
        call cpu_time(now)
      end do
      write (*, '(es26.17e3)') calls / (now - start)
      end
