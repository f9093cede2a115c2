mod inline {
    porf::porf_js! {
        function mean(values: Float64Array): number {
            let sum = 0;
            for (const value of values) sum += value;
            return sum / values.length;
        }
    }

    fn main() -> porf::Result<()> {
        let average: f64 = mean(&[2.0, 3.0, 7.0])?; // JS reads the slice in place
        println!("{average}");
        Ok(())
    }

    #[test]
    fn runs() -> porf::Result<()> {
        assert_eq!(mean(&[2.0, 3.0, 7.0])?, 4.0);
        main()
    }
}

mod from_a_file {
    porf::include_js!(kernels);

    fn main() -> porf::Result<()> {
        println!("{}", kernels::fib(30)?);
        Ok(())
    }

    #[test]
    fn runs() -> porf::Result<()> {
        assert_eq!(kernels::fib(30)?.to_string(), "832040");
        main()
    }
}
